import django.contrib.auth.models
import django.contrib.auth.validators
import django.core.serializers.json
import django.core.validators
import django.db.models.deletion
import django.utils.timezone
import seren.core.events.languages
import seren.core.events.models
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('auth', '0012_alter_user_first_name_max_length'),
    ]

    operations = [
        migrations.CreateModel(
            name='Event',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=120, verbose_name='name')),
                ('slug', models.SlugField(max_length=60, unique=True, verbose_name='link name')),
                ('time_zone', models.CharField(default='UTC', max_length=64, verbose_name='time zone')),
                ('ends_at', models.DateTimeField(default=seren.core.events.models.in_a_week, verbose_name='ends')),
                ('languages', models.JSONField(default=seren.core.events.languages.default_languages, validators=[seren.core.events.languages.validate_languages], verbose_name='languages')),
                ('access', models.CharField(choices=[('link', 'Anyone with the link'), ('roster', 'Only people on the roster')], default='link', max_length=8, verbose_name='who may join')),
                ('planned_rounds', models.PositiveSmallIntegerField(blank=True, null=True, validators=[django.core.validators.MaxValueValidator(100)], verbose_name='number of rounds')),
                ('random_share', models.PositiveSmallIntegerField(default=0, validators=[django.core.validators.MaxValueValidator(25)], verbose_name='per cent of tables seated at random')),
                ('retention_days', models.PositiveSmallIntegerField(default=90, validators=[django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(730)], verbose_name='days to keep personal data')),
                ('topic_epsilon', models.FloatField(default=4.0, editable=False)),
                ('slider_epsilon', models.FloatField(default=2.0, editable=False)),
                ('is_rehearsal', models.BooleanField(default=False, editable=False)),
                ('federates', models.BooleanField(default=False, editable=False)),
                ('projector_key', models.CharField(blank=True, editable=False, max_length=43)),
                ('reminded_at', models.DateTimeField(editable=False, null=True)),
                ('erased_at', models.DateTimeField(editable=False, null=True)),
            ],
        ),
        migrations.CreateModel(
            name='RateCount',
            fields=[
                ('key', models.CharField(max_length=64, primary_key=True, serialize=False)),
                ('count', models.PositiveIntegerField(default=0)),
                ('expires_at', models.DateTimeField(db_index=True)),
            ],
        ),
        migrations.CreateModel(
            name='User',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('password', models.CharField(max_length=128, verbose_name='password')),
                ('last_login', models.DateTimeField(blank=True, null=True, verbose_name='last login')),
                ('is_superuser', models.BooleanField(default=False, help_text='Designates that this user has all permissions without explicitly assigning them.', verbose_name='superuser status')),
                ('username', models.CharField(error_messages={'unique': 'A user with that username already exists.'}, help_text='Required. 150 characters or fewer. Letters, digits and @/./+/-/_ only.', max_length=150, unique=True, validators=[django.contrib.auth.validators.UnicodeUsernameValidator()], verbose_name='username')),
                ('first_name', models.CharField(blank=True, max_length=150, verbose_name='first name')),
                ('last_name', models.CharField(blank=True, max_length=150, verbose_name='last name')),
                ('email', models.EmailField(blank=True, max_length=254, verbose_name='email address')),
                ('is_staff', models.BooleanField(default=False, help_text='Designates whether the user can log into this admin site.', verbose_name='staff status')),
                ('is_active', models.BooleanField(default=True, help_text='Designates whether this user should be treated as active. Unselect this instead of deleting accounts.', verbose_name='active')),
                ('date_joined', models.DateTimeField(default=django.utils.timezone.now, verbose_name='date joined')),
                ('groups', models.ManyToManyField(blank=True, help_text='The groups this user belongs to. A user will get all permissions granted to each of their groups.', related_name='user_set', related_query_name='user', to='auth.group', verbose_name='groups')),
                ('user_permissions', models.ManyToManyField(blank=True, help_text='Specific permissions for this user.', related_name='user_set', related_query_name='user', to='auth.permission', verbose_name='user permissions')),
            ],
            options={
                'verbose_name': 'user',
                'verbose_name_plural': 'users',
                'abstract': False,
            },
            managers=[
                ('objects', django.contrib.auth.models.UserManager()),
            ],
        ),
        migrations.CreateModel(
            name='Feed',
            fields=[
                ('event', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, serialize=False, to='core.event')),
                ('last', models.BigIntegerField(default=0)),
            ],
        ),
        migrations.AddField(
            model_name='event',
            name='organisers',
            field=models.ManyToManyField(related_name='organised_events', to=settings.AUTH_USER_MODEL),
        ),
        migrations.CreateModel(
            name='Attendee',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('email', models.EmailField(blank=True, max_length=254, verbose_name='e-mail address')),
                ('name', models.CharField(max_length=120, validators=[seren.core.events.models.validate_name], verbose_name='name')),
                ('organisation', models.CharField(blank=True, max_length=160, verbose_name='organisation')),
                ('role', models.CharField(blank=True, max_length=80, verbose_name='role')),
                ('languages', models.JSONField(blank=True, default=list, validators=[seren.core.events.languages.validate_languages], verbose_name='languages')),
                ('newcomer', models.BooleanField(default=False, verbose_name='first time here')),
                ('about', models.CharField(blank=True, max_length=160, verbose_name='one line about you')),
                ('spot_me', models.CharField(blank=True, max_length=80, verbose_name='how to spot me')),
                ('pins', models.JSONField(blank=True, default=list)),
                ('mentor_capacity', models.PositiveSmallIntegerField(default=0, validators=[django.core.validators.MaxValueValidator(9)], verbose_name='mentees at a time')),
                ('is_simulated', models.BooleanField(default=False, verbose_name='simulated')),
                ('contact_email', models.EmailField(blank=True, max_length=254, verbose_name='e-mail address to share')),
                ('contact_phone', models.CharField(blank=True, max_length=32, validators=[django.core.validators.RegexValidator('\\A\\+?[0-9 ()./-]+\\Z', 'Use digits, spaces and + ( ) - .')], verbose_name='phone number to share')),
                ('contact_url', models.URLField(blank=True, verbose_name='web page to share')),
                ('needs_step_free', models.BooleanField(default=False, verbose_name='needs a step-free table')),
                ('on_projector', models.BooleanField(default=True, verbose_name='show my name on the projector')),
                ('discoverable', models.BooleanField(default=False, verbose_name='list my card in the directory')),
                ('told_of_federation', models.BooleanField(default=False, editable=False)),
                ('left_federation', models.BooleanField(default=False, editable=False)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('removed_at', models.DateTimeField(blank=True, null=True)),
                ('user', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, to=settings.AUTH_USER_MODEL)),
                ('event', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='attendees', to='core.event')),
            ],
        ),
        migrations.CreateModel(
            name='Artifact',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('kind', models.CharField(max_length=24)),
                ('version', models.PositiveIntegerField()),
                ('arrays', models.BinaryField()),
                ('settings', models.JSONField()),
                ('examples', models.PositiveIntegerField()),
                ('error', models.FloatField(null=True)),
                ('previous_error', models.FloatField(null=True)),
                ('promoted', models.BooleanField()),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('event', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='artifacts', to='core.event')),
            ],
            options={
                'verbose_name': 'model version',
            },
        ),
        migrations.CreateModel(
            name='Job',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('task', models.CharField(max_length=120)),
                ('subject', models.BigIntegerField()),
                ('queue', models.CharField(choices=[('rounds', 'Rounds'), ('slow', 'Slow')], max_length=8)),
                ('state', models.CharField(choices=[('queued', 'Queued'), ('running', 'Running'), ('done', 'Done'), ('failed', 'Failed')], db_index=True, default='queued', max_length=8)),
                ('due_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('sent_at', models.DateTimeField(null=True)),
                ('attempts', models.PositiveSmallIntegerField(default=0)),
                ('lease_until', models.DateTimeField(null=True)),
                ('progress', models.FloatField(default=0)),
                ('stage', models.CharField(blank=True, max_length=120)),
                ('error', models.CharField(blank=True, max_length=300)),
                ('finished_at', models.DateTimeField(null=True)),
                ('event', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='jobs', to='core.event')),
            ],
        ),
        migrations.CreateModel(
            name='Receipt',
            fields=[
                ('digest', models.CharField(max_length=64, primary_key=True, serialize=False)),
                ('sealed', models.BinaryField()),
                ('created_at', models.DateTimeField(auto_now_add=True, db_index=True)),
                ('attendee', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='core.attendee')),
                ('user', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.CreateModel(
            name='Topic',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('area', models.CharField(max_length=400)),
                ('name', models.CharField(max_length=200)),
                ('position', models.PositiveIntegerField(help_text='Empty once removed.', null=True)),
                ('event', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='topics', to='core.event')),
            ],
            options={
                'ordering': ['position'],
            },
        ),
        migrations.CreateModel(
            name='TopicLine',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('version', models.PositiveIntegerField()),
                ('topics', models.JSONField()),
                ('event', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='topic_lines', to='core.event')),
            ],
        ),
        migrations.CreateModel(
            name='Update',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('number', models.BigIntegerField()),
                ('kind', models.CharField(max_length=24)),
                ('recipients', models.JSONField(help_text='Attendee ids; empty for everyone.', null=True)),
                ('payload', models.JSONField(encoder=django.core.serializers.json.DjangoJSONEncoder)),
                ('created_at', models.DateTimeField(auto_now_add=True, db_index=True)),
                ('event', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, to='core.event')),
            ],
        ),
        migrations.CreateModel(
            name='Code',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('digest', models.CharField(max_length=64, unique=True)),
                ('kind', models.CharField(choices=[('personal', 'Personal'), ('mailed', 'Mailed'), ('invitation', 'Invitation'), ('recovery', 'Recovery')], max_length=12)),
                ('sent_to', models.EmailField(blank=True, max_length=254)),
                ('issued_by', models.CharField(blank=True, max_length=150)),
                ('issued_at', models.DateTimeField(auto_now_add=True)),
                ('expires_at', models.DateTimeField(blank=True, null=True)),
                ('used_at', models.DateTimeField(blank=True, null=True)),
                ('attendee', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.CASCADE, to='core.attendee')),
                ('user', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.CASCADE, to=settings.AUTH_USER_MODEL)),
            ],
            options={
                'constraints': [models.CheckConstraint(condition=models.Q(models.Q(('attendee__isnull', False), ('user', None)), models.Q(('attendee', None), ('user__isnull', False)), _connector='OR'), name='code_has_one_owner')],
            },
        ),
        migrations.AddConstraint(
            model_name='event',
            constraint=models.CheckConstraint(condition=models.Q(('is_rehearsal', True), models.Q(('slider_epsilon__lte', 2.0), ('topic_epsilon__lte', 4.0)), _connector='OR'), name='only_rehearsals_raise_epsilon'),
        ),
        migrations.AddIndex(
            model_name='attendee',
            index=models.Index(fields=['event', 'name'], name='core_attend_event_i_af51e6_idx'),
        ),
        migrations.AddIndex(
            model_name='attendee',
            index=models.Index(fields=['event', 'email'], name='core_attend_event_i_089195_idx'),
        ),
        migrations.AddConstraint(
            model_name='attendee',
            constraint=models.UniqueConstraint(fields=('event', 'user'), name='one_card_an_event'),
        ),
        migrations.AddConstraint(
            model_name='artifact',
            constraint=models.UniqueConstraint(fields=('event', 'kind', 'version'), name='one_model_a_version'),
        ),
        migrations.AddIndex(
            model_name='job',
            index=models.Index(fields=['task', 'subject'], name='core_job_task_ca7f17_idx'),
        ),
        migrations.AddConstraint(
            model_name='job',
            constraint=models.UniqueConstraint(condition=models.Q(('state', 'queued')), fields=('task', 'subject'), name='one_waiting_job'),
        ),
        migrations.AddConstraint(
            model_name='topicline',
            constraint=models.UniqueConstraint(fields=('event', 'version'), name='one_line_a_version'),
        ),
        migrations.AddConstraint(
            model_name='update',
            constraint=models.UniqueConstraint(fields=('event', 'number'), name='one_update_a_number'),
        ),
    ]
