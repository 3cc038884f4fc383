"""Names, labels and numbers are in the clear, as in rollups. Addresses and secrets are encrypted."""

from uuid import uuid4

from django.db import models
from django.utils import timezone

from playhead_server.tenancy.models import Project, Tenant


class Metric(models.TextChoices):
    P50 = "p50_ms"
    P95 = "p95_ms"
    P99 = "p99_ms"
    ERROR_RATE = "error_rate"
    COST = "cost_usd"
    SILENCE = "silence"


class State(models.TextChoices):
    NEW = "new"
    NO_DATA = "no_data"
    OK = "ok"
    FIRING = "firing"
    PAUSED = "paused"


class Change(models.TextChoices):
    """Each firing is followed by exactly one of the others."""

    FIRED = "fired"
    RECOVERED = "recovered"
    EDITED = "edited"
    PAUSED = "paused"
    DELETED = "deleted"


class Channel(models.TextChoices):
    WEBHOOK = "webhook"
    EMAIL = "email"


class Outcome(models.TextChoices):
    PENDING = "pending"
    DELIVERED = "delivered"
    FAILED = "failed"


class Destination(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid4)
    project = models.ForeignKey(Project, models.PROTECT, related_name="+")
    name = models.TextField()
    channel = models.TextField(choices=Channel)
    encrypted_address = models.BinaryField()
    encrypted_secret = models.BinaryField(null=True)
    # Where the admin who saved it reached the service. Links use it if the operator has set no public address.
    origin = models.TextField()
    created_at = models.DateTimeField(default=timezone.now)


class Rule(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid4)
    project = models.ForeignKey(Project, models.PROTECT, related_name="+")
    name = models.TextField()
    metric = models.TextField(choices=Metric)
    threshold = models.FloatField(null=True)
    filters = models.JSONField(default=dict)
    window_minutes = models.IntegerField()
    min_events = models.IntegerField()
    delay_minutes = models.IntegerField()
    recovery_minutes = models.IntegerField()
    destinations = models.ManyToManyField(Destination, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    # Raised by every write, so that an evaluation of what has since changed is thrown away.
    version = models.BigIntegerField(default=0)
    due_at = models.DateTimeField(null=True, db_index=True)
    state = models.TextField(choices=State, default=State.NEW)
    firing = models.ForeignKey("Notification", models.PROTECT, null=True, related_name="+")
    evaluated_at = models.DateTimeField(null=True)
    value = models.FloatField(null=True)
    events = models.BigIntegerField(null=True)
    # In nanoseconds: the latest window, the end of the last that had a value, and of the first in a healthy run.
    window_start = models.BigIntegerField(null=True)
    window_end = models.BigIntegerField(null=True)
    judged_to = models.BigIntegerField(null=True)
    healthy_since = models.BigIntegerField(null=True)


class Notification(models.Model):
    """An entry of the history. It keeps the rule as it was, and outlives it."""

    id = models.BigAutoField(primary_key=True)
    public_id = models.UUIDField(default=uuid4)
    project = models.ForeignKey(Project, models.PROTECT, related_name="+")
    rule_id = models.UUIDField()
    alert_id = models.UUIDField()
    change = models.TextField(choices=Change)
    name = models.TextField()
    metric = models.TextField(choices=Metric)
    threshold = models.FloatField(null=True)
    filters = models.JSONField()
    window_minutes = models.IntegerField()
    value = models.FloatField(null=True)
    events = models.BigIntegerField(null=True)
    window_start = models.BigIntegerField()
    window_end = models.BigIntegerField()
    created_at = models.DateTimeField()


class Delivery(models.Model):
    id = models.BigAutoField(primary_key=True)
    message_id = models.UUIDField(default=uuid4)
    tenant = models.ForeignKey(Tenant, models.PROTECT, related_name="+", db_index=False)
    notification = models.ForeignKey(Notification, models.CASCADE, related_name="deliveries")
    destination = models.ForeignKey(Destination, models.SET_NULL, null=True, related_name="+")
    destination_name = models.TextField()
    status = models.TextField(choices=Outcome, default=Outcome.PENDING)
    attempts = models.IntegerField(default=0)
    error = models.TextField(null=True)
    queued_at = models.DateTimeField()
    attempted_at = models.DateTimeField(null=True)
    # Null once it is settled. During an attempt, the time at which its sender is taken for dead.
    due_at = models.DateTimeField(null=True, db_index=True)
    is_claimed = models.BooleanField(default=False)

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["notification", "destination"], name="one_delivery_each")]
