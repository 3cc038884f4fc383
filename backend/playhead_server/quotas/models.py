from django.db import models

from playhead_server.tenancy.models import Tenant


class Quota(models.Model):
    """Null is the install's default, as is everything for a tenant without a row."""

    tenant = models.OneToOneField(Tenant, models.CASCADE, primary_key=True, related_name="quota")
    ingest_spans_per_second = models.BigIntegerField(null=True)
    backlog_bytes = models.BigIntegerField(null=True)
    storage_bytes = models.BigIntegerField(null=True)
    api_requests_per_second = models.BigIntegerField(null=True)
    # The buckets that all processes share, as rates.py describes them.
    ingest_paid_until = models.FloatField(default=0)
    api_paid_until = models.FloatField(default=0)
    api_refused_at = models.DateTimeField(null=True)


class Measurement(models.Model):
    """What a tenant kept when it was last counted. Apart from its quota, whose row its senders lock."""

    tenant = models.OneToOneField(Tenant, models.CASCADE, primary_key=True, related_name="measurement")
    stored_bytes = models.BigIntegerField()
    events = models.BigIntegerField()
    measured_at = models.DateTimeField()
    due_at = models.DateTimeField()
