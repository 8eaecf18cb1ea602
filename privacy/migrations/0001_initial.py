import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('core', '0001_initial'),
    ]

    operations = [
        migrations.CreateModel(
            name='Belief',
            fields=[
                ('attendee', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, serialize=False, to='core.attendee')),
                ('values', models.BinaryField()),
                ('basis', models.BigIntegerField(help_text='A checksum of the topics, report and pins behind it.')),
            ],
        ),
        migrations.CreateModel(
            name='Budget',
            fields=[
                ('attendee', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, serialize=False, to='core.attendee')),
                ('hundredths', models.PositiveIntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name='Release',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('key', models.CharField(max_length=120)),
                ('value', models.JSONField(null=True)),
                ('people', models.PositiveIntegerField()),
                ('covers_until', models.DateTimeField()),
                ('event', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, to='core.event')),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('event', 'key'), name='one_release_a_key')],
            },
        ),
        migrations.CreateModel(
            name='SliderList',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('version', models.PositiveIntegerField()),
                ('questions', models.JSONField(help_text='A list of {label, low, high}.')),
                ('event', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='slider_lists', to='core.event')),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('event', 'version'), name='one_list_a_version')],
            },
        ),
        migrations.CreateModel(
            name='StoredReport',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('key', models.CharField(help_text="The device's id for it, to spot a retry.", max_length=128)),
                ('kind', models.CharField(max_length=8)),
                ('mechanism', models.PositiveSmallIntegerField()),
                ('line', models.PositiveIntegerField()),
                ('epsilon', models.FloatField()),
                ('k', models.PositiveSmallIntegerField()),
                ('slots', models.JSONField()),
                ('bins', models.JSONField()),
                ('updated_at', models.DateTimeField(auto_now=True)),
                ('attendee', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='reports', to='core.attendee')),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('attendee', 'kind'), name='one_report_a_kind')],
            },
        ),
    ]
