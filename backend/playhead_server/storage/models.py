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
    """Warm: turns of one conversation that were first received on one day. Never changed, only replaced."""

    id = models.UUIDField(primary_key=True)
    project = models.ForeignKey(Project, models.PROTECT, related_name="+")
    day = models.DateField()
    weight = models.BigIntegerField()
    sealed_at = models.DateTimeField()
    wrapped_key = models.BinaryField()
    blob = models.BinaryField()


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
