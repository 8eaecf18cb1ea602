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
            name='Item',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('kind', models.CharField(choices=[('talk', 'Talk'), ('campaign', 'Campaign')], max_length=8)),
                ('title', models.CharField(max_length=300, verbose_name='title')),
                ('text', models.TextField(blank=True, verbose_name='text')),
                ('url', models.CharField(blank=True, max_length=500, validators=[django.core.validators.URLValidator(['http', 'https'])], verbose_name='link')),
                ('topics', models.JSONField(blank=True, default=list, verbose_name='topics')),
                ('starts_at', models.DateTimeField(blank=True, null=True, verbose_name='starts')),
                ('ends_at', models.DateTimeField(blank=True, null=True, verbose_name='ends')),
                ('updated_at', models.DateTimeField(auto_now=True)),
                ('uid', models.CharField(blank=True, max_length=255)),
                ('sequence', models.PositiveIntegerField(default=0, help_text='Goes up when the talk moves.')),
                ('track', models.CharField(blank=True, max_length=200, verbose_name='track')),
                ('speakers', models.CharField(blank=True, max_length=500, verbose_name='speakers')),
                ('room', models.CharField(blank=True, max_length=200, verbose_name='room')),
                ('topics_confirmed', models.BooleanField(default=False)),
                ('is_imported', models.BooleanField(default=False)),
                ('source_id', models.CharField(blank=True, help_text='Its id in the programme.', max_length=200)),
                ('sponsor', models.CharField(blank=True, max_length=120, verbose_name='sponsor')),
                ('is_draft', models.BooleanField(default=False, verbose_name='draft, not shown to attendees')),
                ('prior', models.FloatField(editable=False, help_text='See `recsys.forecasts`.', null=True)),
                ('event', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='items', to='core.event')),
            ],
        ),
        migrations.CreateModel(
            name='Picture',
            fields=[
                ('item', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, serialize=False, to='recsys.item')),
                ('webp', models.BinaryField()),
            ],
        ),
        migrations.CreateModel(
            name='Impression',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('period', models.PositiveIntegerField()),
                ('clicked', models.BooleanField(default=False)),
                ('updated_at', models.DateTimeField(auto_now=True)),
                ('attendee', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='core.attendee')),
                ('item', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='impressions', to='recsys.item')),
            ],
        ),
        migrations.CreateModel(
            name='Tap',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('shared_email', models.EmailField(blank=True, help_text='Given to the sponsor by a second tap.', max_length=254)),
                ('tapped_at', models.DateTimeField(auto_now_add=True)),
                ('attendee', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='taps', to='core.attendee')),
                ('item', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='taps', to='recsys.item')),
            ],
        ),
        migrations.AddConstraint(
            model_name='item',
            constraint=models.UniqueConstraint(condition=models.Q(('uid', ''), _negated=True), fields=('event', 'uid'), name='one_talk_a_uid'),
        ),
        migrations.AddConstraint(
            model_name='impression',
            constraint=models.UniqueConstraint(fields=('attendee', 'period'), name='one_slot_a_period'),
        ),
        migrations.AddConstraint(
            model_name='tap',
            constraint=models.UniqueConstraint(fields=('attendee', 'item'), name='one_tap_an_item'),
        ),
    ]
