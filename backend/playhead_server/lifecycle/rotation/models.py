from django.db import models

from playhead_server.tenancy.models import Tenant


class Rotation(models.Model):
    """The move to one version of a tenant's data key. Its row goes with that version."""

    id = models.BigAutoField(primary_key=True)
    tenant = models.ForeignKey(Tenant, models.CASCADE, related_name="+")
    version = models.PositiveIntegerField()
    started_at = models.DateTimeField()
    # When a pass first found nothing more to re-encrypt.
    completed_at = models.DateTimeField(null=True)
    # Null once the older versions are destroyed.
    due_at = models.DateTimeField(null=True)
    reencrypted = models.BigIntegerField(default=0)
    unreadable = models.BigIntegerField(default=0)
    # How far the pass under way has come.
    place = models.JSONField(default=dict)
