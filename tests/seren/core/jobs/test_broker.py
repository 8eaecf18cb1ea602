import pytest
from kombu.exceptions import OperationalError

from seren.core.jobs.broker import app


def test_however_long_the_broker_is_away_a_worker_tries_again_every_second(monkeypatch):
    def refuse():
        raise OperationalError

    monkeypatch.setattr("kombu.utils.functional.sleep", lambda seconds: None)
    connection, pauses = app.connection_for_read(), []
    connection._connection_factory = refuse
    connection.recoverable_connection_errors = (OperationalError,)
    with pytest.raises(OperationalError):
        connection.ensure_connection(lambda error, pause: pauses.append(pause), 100)
    assert pauses == [1] * 100
