from django.db import models

from playhead_server.conversations.models import Trace
from playhead_server.tenancy.models import Project

DEFAULT_GRACE_SECONDS = 24 * 3600


class RecordingPolicy(models.Model):
    """Rows are written only under the project's lock."""

    project = models.OneToOneField(Project, models.DO_NOTHING, primary_key=True, related_name="+", db_constraint=False)
    sampled_share = models.FloatField(default=0.1)
    grace_seconds = models.BigIntegerField(default=DEFAULT_GRACE_SECONDS)
    # When it was last switched on. Null while it is off.
    applies_since = models.DateTimeField(null=True)
    # The project's traces up to this number have been entered as undecided.
    noted_until = models.BigIntegerField(default=0)

    @property
    def is_selective(self) -> bool:
        return self.applies_since is not None


class Undecided(models.Model):
    """A trace whose conversation is still to be decided. It names the trace, which may yet move."""

    trace = models.OneToOneField(Trace, models.DO_NOTHING, primary_key=True, related_name="+", db_constraint=False)
    project = models.ForeignKey(Project, models.DO_NOTHING, related_name="+", db_constraint=False, db_index=False)
    # Its conversation has been quiet since then at the earliest.
    quiet_since = models.DateTimeField()

    class Meta:
        indexes = [models.Index(fields=["project", "quiet_since"], name="undecided_by_age")]
