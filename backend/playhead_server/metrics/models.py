"""Rollups hold only labels that event rows have in the clear too, and numbers. They outlive those rows."""

from django.db import models

from playhead_server.tenancy.models import Project

LABELS = ("kind", "name", "model", "service", "environment", "release")
# In seconds, each a multiple of the one before.
RESOLUTIONS = (60, 600, 3600, 86_400)


class Series(models.Model):
    """One combination of labels."""

    id = models.AutoField(primary_key=True)
    project = models.ForeignKey(Project, models.PROTECT, related_name="+", db_index=False)
    digest = models.UUIDField(unique=True)
    kind = models.TextField()
    name = models.TextField()
    model = models.TextField(null=True)
    service = models.TextField(null=True)
    environment = models.TextField(null=True)
    release = models.TextField(null=True)
    is_turn = models.BooleanField()
    has_new_name = models.BooleanField()
    created_at = models.DateTimeField()

    class Meta:
        indexes = [
            models.Index(fields=["project", "name"], name="series_by_name"),
            models.Index(fields=["project", "created_at"], name="series_by_age"),
        ]


class Rollup(models.Model):
    """A tally of the events of one series that began in one period."""

    pk = models.CompositePrimaryKey("project_id", "seconds", "start", "series_id")
    project = models.ForeignKey(Project, models.DO_NOTHING, related_name="+", db_constraint=False, db_index=False)
    seconds = models.IntegerField()
    start = models.BigIntegerField()
    series = models.ForeignKey(Series, models.DO_NOTHING, related_name="+", db_constraint=False, db_index=False)
    # By the service's clock, in seconds. Its age counts from here: `start` is the sender's word.
    changed_at = models.BigIntegerField()
    events = models.BigIntegerField()
    errors = models.BigIntegerField()
    with_usage = models.BigIntegerField()
    input_tokens = models.BigIntegerField()
    cached_tokens = models.BigIntegerField()
    output_tokens = models.BigIntegerField()
    with_cost = models.BigIntegerField()
    cost = models.BigIntegerField()
    durations = models.BinaryField()
    first_tokens = models.BinaryField()
