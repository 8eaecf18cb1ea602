import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('federation', '0001_initial'),
        ('insights', '0001_initial'),
    ]

    operations = [
        migrations.AddField(
            model_name='run',
            name='export',
            field=models.OneToOneField(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='insights.syntheticexport'),
        ),
        migrations.AddField(
            model_name='sent',
            name='run',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='sent', to='federation.run'),
        ),
    ]
