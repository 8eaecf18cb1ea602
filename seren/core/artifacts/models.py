from django.db import models


class Artifact(models.Model):
    """One version of a trained model: population parameters only, as arrays and JSON."""

    event = models.ForeignKey("core.Event", models.CASCADE, related_name="artifacts")
    kind = models.CharField(max_length=24)
    version = models.PositiveIntegerField()
    arrays = models.BinaryField()
    settings = models.JSONField()
    examples = models.PositiveIntegerField()
    error = models.FloatField(null=True)
    previous_error = models.FloatField(null=True)
    promoted = models.BooleanField()
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        verbose_name = "model version"
        constraints = [
            models.UniqueConstraint(name="one_model_a_version", fields=["event", "kind", "version"])
        ]

    def __str__(self) -> str:
        return f"{self.kind} model {self.version}"
