import django.core.validators
import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('core', '0001_initial'),
    ]

    operations = [
        migrations.CreateModel(
            name='Presence',
            fields=[
                ('attendee', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, serialize=False, to='core.attendee')),
                ('state', models.CharField(choices=[('here', 'Here'), ('skipping', 'Skipping the next round'), ('paused', 'Paused'), ('asked', 'Asked whether they are still here'), ('away', 'Not checked in')], max_length=8)),
                ('until', models.DateTimeField()),
                ('confirmed_at', models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name='Round',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('table_size', models.PositiveSmallIntegerField(default=4, validators=[django.core.validators.MinValueValidator(2), django.core.validators.MaxValueValidator(10)], verbose_name='table size')),
                ('minutes', models.PositiveSmallIntegerField(default=15, validators=[django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(240)], verbose_name='minutes a round')),
                ('walking_minutes', models.PositiveSmallIntegerField(default=2, validators=[django.core.validators.MaxValueValidator(30)], verbose_name='minutes to walk to the table')),
                ('format', models.CharField(choices=[('similar', 'Similar interests'), ('mixed', 'Mixed interests'), ('mentors', 'Mentors with mentees'), ('hosted', 'A host at each table'), ('bridges', 'Bridges between communities')], default='similar', max_length=8, verbose_name='format')),
                ('number', models.PositiveIntegerField()),
                ('state', models.CharField(choices=[('seating', 'Being seated'), ('draft', 'Draft'), ('publishing', 'Being repaired, then published'), ('published', 'Published'), ('closed', 'Closed')], default='seating', max_length=10)),
                ('method', models.CharField(choices=[('seren', 'Annealing (best tables)'), ('paper', "The poster's Algorithm 1")], default='seren', max_length=8, verbose_name='method')),
                ('seed', models.PositiveBigIntegerField()),
                ('revision', models.PositiveIntegerField(default=0, help_text='Counts changes to the seats.')),
                ('bridged', models.BooleanField(default=False, help_text='Bridges steered its draft.')),
                ('published_at', models.DateTimeField(blank=True, null=True)),
                ('starts_at', models.DateTimeField(blank=True, null=True)),
                ('ends_at', models.DateTimeField(blank=True, null=True)),
                ('event', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='rounds', to='core.event')),
            ],
            options={
                'ordering': ['number'],
            },
        ),
        migrations.CreateModel(
            name='Room',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=80, verbose_name='name')),
                ('directions', models.CharField(blank=True, max_length=240, verbose_name='directions')),
                ('event', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='rooms', to='core.event')),
            ],
        ),
        migrations.CreateModel(
            name='Seat',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('table', models.PositiveIntegerField(null=True)),
                ('reason', models.CharField(blank=True, choices=[('nobody_else', 'Nobody else was free'), ('no_chair', 'Every table was full'), ('no_shared_language', 'No table shared a language'), ('no_step_free_seat', 'No step-free seat was free'), ('other_rules', 'No table fitted the seating rules'), ('moving', 'Finding another table'), ('too_late', 'The round ended before a table was found'), ('left', 'Left the round'), ('skipped', 'Chose to skip this round')], max_length=20)),
                ('moved_at', models.DateTimeField(help_text='Set if this came after publishing.', null=True)),
                ('left_table', models.PositiveIntegerField(help_text='The last one they got up from.', null=True)),
                ('absent', models.BooleanField(default=False)),
                ('found_nobody', models.BooleanField(default=False)),
                ('at_random', models.BooleanField(default=False)),
                ('later_tables', models.JSONField(help_text="The solver's plan for later rounds.", null=True)),
                ('attendee', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='seats', to='core.attendee')),
                ('round', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='seats', to='matching.round')),
            ],
        ),
        migrations.CreateModel(
            name='Sitting',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('table_size', models.PositiveSmallIntegerField(default=4, validators=[django.core.validators.MinValueValidator(2), django.core.validators.MaxValueValidator(10)], verbose_name='table size')),
                ('minutes', models.PositiveSmallIntegerField(default=15, validators=[django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(240)], verbose_name='minutes a round')),
                ('walking_minutes', models.PositiveSmallIntegerField(default=2, validators=[django.core.validators.MaxValueValidator(30)], verbose_name='minutes to walk to the table')),
                ('format', models.CharField(choices=[('similar', 'Similar interests'), ('mixed', 'Mixed interests'), ('mentors', 'Mentors with mentees'), ('hosted', 'A host at each table'), ('bridges', 'Bridges between communities')], default='similar', max_length=8, verbose_name='format')),
                ('starts_at', models.DateTimeField(verbose_name='starts')),
                ('ends_at', models.DateTimeField(editable=False)),
                ('round_count', models.PositiveSmallIntegerField(default=3, validators=[django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(30)], verbose_name='rounds')),
                ('held', models.BooleanField(default=False, verbose_name='hold each draft until I publish it')),
                ('cancelled', models.BooleanField(default=False, editable=False)),
                ('obstacle', models.CharField(blank=True, editable=False, max_length=200)),
                ('event', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='sittings', to='core.event')),
            ],
            options={
                'ordering': ['starts_at'],
            },
        ),
        migrations.AddField(
            model_name='round',
            name='sitting',
            field=models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='rounds', to='matching.sitting'),
        ),
        migrations.CreateModel(
            name='Table',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('number', models.PositiveIntegerField(validators=[django.core.validators.MinValueValidator(1)], verbose_name='number')),
                ('seats', models.PositiveSmallIntegerField(validators=[django.core.validators.MinValueValidator(2), django.core.validators.MaxValueValidator(50)], verbose_name='seats')),
                ('step_free', models.BooleanField(default=False, verbose_name='step-free')),
                ('event', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='tables', to='core.event')),
                ('host', models.OneToOneField(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, to='core.attendee')),
                ('room', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='tables', to='matching.room')),
            ],
            options={
                'ordering': ['number'],
            },
        ),
        migrations.CreateModel(
            name='PairPreference',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('kind', models.CharField(choices=[('block', 'Block'), ('keep_apart', 'Keep Apart'), ('wish', 'Wish'), ('bridge', 'Bridge')], max_length=12)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('event', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='pair_preferences', to='core.event')),
                ('other', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='core.attendee')),
                ('owner', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='core.attendee')),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('owner', 'other', 'kind'), name='one_preference_a_pair'), models.CheckConstraint(condition=models.Q(('owner', models.F('other')), _negated=True), name='a_pair_is_two_people')],
            },
        ),
        migrations.CreateModel(
            name='PushSubscription',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('token', models.CharField(help_text="The digest of the device's token.", max_length=128)),
                ('endpoint', models.CharField(max_length=2000)),
                ('p256dh', models.CharField(max_length=100)),
                ('auth', models.CharField(max_length=30)),
                ('last_sent', models.CharField(blank=True, help_text='What it last heard of.', max_length=40)),
                ('attendee', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='core.attendee')),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('attendee', 'token'), name='one_push_a_device')],
            },
        ),
        migrations.CreateModel(
            name='Rating',
            fields=[
                ('seat', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, serialize=False, to='matching.seat')),
                ('value', models.PositiveSmallIntegerField(help_text='Empty if nobody else came.', null=True)),
                ('updated_at', models.DateTimeField(auto_now=True)),
            ],
            options={
                'constraints': [models.CheckConstraint(condition=models.Q(('value__range', (1, 5))), name='one_to_five')],
            },
        ),
        migrations.CreateModel(
            name='Mark',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('kind', models.CharField(choices=[('keep_in_touch', 'Keep In Touch'), ('absent', 'Absent')], max_length=13)),
                ('person', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='core.attendee')),
                ('rating', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='marks', to='matching.rating')),
            ],
        ),
        migrations.AddIndex(
            model_name='seat',
            index=models.Index(fields=['round', 'table'], name='matching_se_round_i_552782_idx'),
        ),
        migrations.AddConstraint(
            model_name='seat',
            constraint=models.UniqueConstraint(fields=('round', 'attendee'), name='one_seat_a_round'),
        ),
        migrations.AddConstraint(
            model_name='round',
            constraint=models.UniqueConstraint(fields=('event', 'number'), name='one_round_a_number'),
        ),
        migrations.AddConstraint(
            model_name='round',
            constraint=models.UniqueConstraint(condition=models.Q(('published_at', None)), fields=('event',), name='one_unpublished_round'),
        ),
        migrations.AddConstraint(
            model_name='round',
            constraint=models.UniqueConstraint(condition=models.Q(('state', 'published')), fields=('event',), name='one_live_round'),
        ),
        migrations.AddConstraint(
            model_name='table',
            constraint=models.UniqueConstraint(fields=('event', 'number'), name='one_table_a_number'),
        ),
        migrations.AddConstraint(
            model_name='mark',
            constraint=models.UniqueConstraint(fields=('rating', 'person'), name='one_mark_a_mate'),
        ),
    ]
