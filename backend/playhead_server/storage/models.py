from django.db import models

from playhead_server.tenancy.models import Project


class TraceHolder(models.Model):
    """Says which spans of a trace a blob holds, or holds log records of, so that few are decrypted to find one."""

    trace_key = models.UUIDField(db_index=True)
    span_ids = models.BinaryField()

    class Meta:
        abstract = True


class Chunk(TraceHolder):
    """Hot: the spans of one trace that were indexed together."""

    id = models.UUIDField(primary_key=True)
    project = models.ForeignKey(Project, models.DO_NOTHING, db_constraint=False, db_index=False, related_name="+")
    weight = models.BigIntegerField()
    received_at = models.DateTimeField()
    blob = models.BinaryField()


class Segment(models.Model):
    """Turns of one conversation that were first received on one day. Its bytes are never changed, only replaced.

    It is warm while it has its blob, and cold once only its object does. With both, an upload has been begun.
    """

    id = models.UUIDField(primary_key=True)
    project = models.ForeignKey(Project, models.PROTECT, related_name="+")
    day = models.DateField()
    weight = models.BigIntegerField()
    sent_bytes = models.BigIntegerField()
    stored_bytes = models.BigIntegerField()
    # When its newest turn was first received.
    received_at = models.DateTimeField()
    sealed_at = models.DateTimeField()
    # Set once it holds records of a trace that is gone, which no part points at any more.
    rewrite_at = models.DateTimeField(null=True)
    object_key = models.TextField(null=True)
    is_cold = models.BooleanField(default=False)
    wrapped_key = models.BinaryField()
    blob = models.BinaryField(null=True)

    class Meta:
        indexes = [
            models.Index(fields=["project", "received_at"], condition=models.Q(is_cold=False), name="warm_segments"),
            models.Index(fields=["rewrite_at"], condition=models.Q(rewrite_at__isnull=False), name="stale_segments"),
        ]


class DoomedObject(models.Model):
    """An object, or what may be one, whose segment is gone. The row stays until every version is seen to be gone."""

    key = models.TextField(primary_key=True)
    # Not foreign keys: these rows may outlive both.
    tenant_id = models.UUIDField(db_index=True)
    project_id = models.UUIDField()
    doomed_at = models.DateTimeField()
    due_at = models.DateTimeField(db_index=True)
    attempts = models.IntegerField(default=0)
    problem = models.TextField(null=True)


class StoreState(models.Model):
    """A single row, in which the jobs that look after the object store keep their place."""

    upload_problem = models.TextField(null=True)
    swept_until = models.TextField(default="")
    swept_at = models.DateTimeField(null=True)


class SegmentPart(TraceHolder):
    segment = models.ForeignKey(Segment, models.DO_NOTHING, related_name="parts")


class SegmentFilter(models.Model):
    """A Bloom filter of a segment's terms. In a table of its own, so that scanning them reads no blobs."""

    segment = models.OneToOneField(Segment, models.DO_NOTHING, primary_key=True, related_name="filter")
    project = models.ForeignKey(Project, models.DO_NOTHING, db_constraint=False, related_name="+")
    version = models.SmallIntegerField()
    bits = models.BinaryField()

    class Meta:
        indexes = [models.Index(fields=["version"], name="filters_by_version")]
