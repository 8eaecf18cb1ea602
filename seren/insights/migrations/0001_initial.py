import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('core', '0001_initial'),
    ]

    operations = [
        migrations.CreateModel(
            name='ClosingAnswer',
            fields=[
                ('attendee', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, serialize=False, to='core.attendee')),
                ('answer', models.CharField(choices=[('yes', 'Yes'), ('no', 'No'), ('unsure', 'Not sure')], max_length=6)),
                ('updated_at', models.DateTimeField(auto_now=True)),
            ],
        ),
        migrations.CreateModel(
            name='FinalResults',
            fields=[
                ('event', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, serialize=False, to='core.event')),
                ('figures', models.JSONField()),
            ],
        ),
        migrations.CreateModel(
            name='Membership',
            fields=[
                ('attendee', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, serialize=False, to='core.attendee')),
                ('community', models.BigIntegerField(help_text='A key that lasts while the community does.')),
            ],
        ),
        migrations.CreateModel(
            name='FileAudit',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('filename', models.CharField(max_length=255)),
                ('content', models.BinaryField(help_text='Held only until a worker has read it.', null=True)),
                ('report', models.JSONField(null=True)),
                ('problem', models.TextField(blank=True)),
                ('event', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='file_audit', to='core.event')),
            ],
        ),
        migrations.CreateModel(
            name='SyntheticExport',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('content', models.BinaryField()),
                ('report', models.JSONField()),
                ('event', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='synthetic_exports', to='core.event')),
            ],
        ),
        migrations.CreateModel(
            name='SyntheticCrowd',
            fields=[
                ('event', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, serialize=False, to='core.event')),
                ('tree', models.JSONField(default=list, help_text='topics.csv, if the export is a population.')),
                ('summary', models.JSONField(default=dict)),
                ('picks', models.FloatField(help_text='Topics a person, if the organiser knows.', null=True)),
                ('export', models.OneToOneField(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='insights.syntheticexport')),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='SyntheticTable',
            fields=[
                ('event', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, serialize=False, to='core.event')),
                ('tree', models.JSONField(default=list, help_text='topics.csv, if the export is a population.')),
                ('summary', models.JSONField(default=dict)),
                ('method', models.CharField(choices=[('copula', 'Gaussian copula: takes seconds, and keeps simple relations'), ('ctgan', 'CTGAN: takes minutes, and can keep more tangled ones')], max_length=6)),
                ('count', models.PositiveIntegerField()),
                ('upload', models.BinaryField(help_text='Personal data, until a worker takes it.', null=True)),
                ('export', models.OneToOneField(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='insights.syntheticexport')),
            ],
            options={
                'abstract': False,
            },
        ),
    ]
