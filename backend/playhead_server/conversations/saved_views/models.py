from django.db import models

from playhead_server.tenancy.models import Member, Project


class SavedView(models.Model):
    """Rows are written only under the project's lock."""

    id = models.UUIDField(primary_key=True)
    project = models.ForeignKey(Project, models.DO_NOTHING, related_name="+", db_constraint=False)
    author = models.ForeignKey(Member, models.DO_NOTHING, related_name="+", db_constraint=False, db_index=False)
    created_ns = models.BigIntegerField()
    # The keyed hashes of what its filters name, by which erasure finds it.
    end_user_key = models.UUIDField(null=True)
    conversation_key = models.UUIDField(null=True)
    trace_key = models.UUIDField(null=True)
    encrypted_body = models.BinaryField()
