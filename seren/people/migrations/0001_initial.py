import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('core', '0001_initial'),
    ]

    operations = [
        migrations.CreateModel(
            name='StaffAction',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('kind', models.CharField(choices=[('recovery_code', 'A single-use sign-in code was issued for you'), ('merge', 'A duplicate entry was merged with yours')], max_length=16)),
                ('organiser', models.CharField(max_length=150)),
                ('done_at', models.DateTimeField(auto_now_add=True)),
                ('attendee', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='staff_actions', to='core.attendee')),
            ],
        ),
    ]
