import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('core', '0001_initial'),
        ('insights', '0001_initial'),
    ]

    operations = [
        migrations.CreateModel(
            name='SendingBudget',
            fields=[
                ('event', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, serialize=False, to='core.event')),
                ('ledger', models.JSONField(null=True)),
                ('allows_no_noise', models.BooleanField(default=False, help_text='For a population file only.')),
            ],
        ),
        migrations.CreateModel(
            name='Run',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('model', models.CharField(choices=[('clicks', 'Click model'), ('ctgan', 'Synthetic attendees (CTGAN)')], max_length=6)),
                ('coordinator', models.TextField()),
                ('member', models.CharField(max_length=40)),
                ('private', models.BooleanField()),
                ('rounds', models.PositiveIntegerField()),
                ('round', models.PositiveIntegerField(default=0, help_text='The last one that it was asked in.')),
                ('started_at', models.DateTimeField(auto_now_add=True)),
                ('alive_at', models.DateTimeField(auto_now_add=True)),
                ('ended_at', models.DateTimeField(null=True)),
                ('problem', models.TextField(blank=True)),
                ('results', models.JSONField(null=True)),
                ('tree', models.JSONField(default=list, help_text="The export's topics.csv.")),
                ('event', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='federation_runs', to='core.event')),
                ('export', models.OneToOneField(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='insights.syntheticexport')),
            ],
        ),
        migrations.CreateModel(
            name='Sent',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('round', models.PositiveIntegerField(help_text='0 for a handshake.')),
                ('kind', models.CharField(max_length=10)),
                ('facts', models.JSONField()),
                ('arrays', models.BinaryField(help_text='An .npz file.')),
                ('numbers', models.PositiveIntegerField(help_text='How many the arrays hold.')),
                ('size', models.PositiveIntegerField()),
                ('spent', models.FloatField(help_text='The share of the budget that was gone once this had left.')),
                ('sent_at', models.DateTimeField(auto_now_add=True)),
                ('run', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='sent', to='federation.run')),
            ],
        ),
    ]
