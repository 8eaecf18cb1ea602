"""Work for the Celery workers, with the database as its outbox."""
