from uuid import uuid4

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.db import models
from django.utils import timezone

from playhead_server.tenancy.roles import Role

MAX_NAME_LENGTH = 100
MAX_SLUG_LENGTH = 50
MAX_PROJECTS = 1000
_DAY = 86_400


class Installation(models.Model):
    """A single row, which proves at start-up that the root key is the one this database was made with."""

    root_key_check = models.BinaryField()
    wrapped_signing_key = models.BinaryField(null=True)


class User(AbstractBaseUser):
    id = models.UUIDField(primary_key=True, default=uuid4)
    email = models.EmailField(unique=True)
    # False where the account was made through an invitation, whose link others may have held.
    is_email_trusted = models.BooleanField(default=True)
    # Of the install. It gives no role in any tenant.
    is_operator = models.BooleanField(default=False)

    USERNAME_FIELD = EMAIL_FIELD = "email"
    objects = BaseUserManager()


class Tenant(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid4)
    slug = models.SlugField(max_length=MAX_SLUG_LENGTH, unique=True)
    name = models.CharField(max_length=MAX_NAME_LENGTH)
    wrapped_hash_key = models.BinaryField()
    # In these and in a project's periods, null is never.
    retention_seconds = models.BigIntegerField(null=True, default=30 * _DAY)
    metrics_retention_seconds = models.BigIntegerField(null=True, default=400 * _DAY)
    created_at = models.DateTimeField(default=timezone.now)


class DataKey(models.Model):
    tenant = models.ForeignKey(Tenant, models.CASCADE, related_name="data_keys")
    version = models.PositiveIntegerField()
    wrapped = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["tenant", "version"], name="one_data_key_per_version")]


class Project(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid4)
    tenant = models.ForeignKey(Tenant, models.PROTECT, related_name="projects")
    slug = models.SlugField(max_length=MAX_SLUG_LENGTH)
    name = models.CharField(max_length=MAX_NAME_LENGTH)
    is_demo = models.BooleanField(default=False)
    conversation_attributes = models.JSONField(default=list)
    user_attributes = models.JSONField(default=list)
    prices = models.JSONField(default=list)
    inherits_retention = models.BooleanField(default=True)
    own_retention_seconds = models.BigIntegerField(null=True)
    cold_after_seconds = models.BigIntegerField(null=True, default=7 * _DAY)
    last_received_at = models.DateTimeField(null=True)
    created_at = models.DateTimeField(default=timezone.now)
    # It is out of everyone's reach, and its row goes once it is empty.
    is_deleted = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["tenant", "slug"], name="one_project_per_slug")]

    @property
    def retention_seconds(self) -> int | None:
        return self.tenant.retention_seconds if self.inherits_retention else self.own_retention_seconds


class Member(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid4)
    tenant = models.ForeignKey(Tenant, models.CASCADE, related_name="members")
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    # Null for one who is limited to the projects of their grants.
    role = models.CharField(max_length=16, choices=Role, null=True)
    is_from_groups = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["tenant", "user"], name="one_membership_per_tenant")]


class Grant(models.Model):
    member = models.ForeignKey(Member, models.CASCADE, related_name="grants")
    project = models.ForeignKey(Project, models.CASCADE, related_name="+")
    role = models.CharField(max_length=16, choices=Role)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["member", "project"], name="one_grant_per_project")]


class Credential(models.Model):
    """Only a hash of the secret is kept."""

    id = models.UUIDField(primary_key=True, default=uuid4)
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        abstract = True


class NamedCredential(Credential):
    name = models.CharField(max_length=MAX_NAME_LENGTH)
    hint = models.CharField(max_length=16, db_index=True)
    revoked_at = models.DateTimeField(null=True)
    expires_at = models.DateTimeField(null=True)
    last_used_at = models.DateTimeField(null=True)

    class Meta:
        abstract = True


class IngestKey(NamedCredential):
    project = models.ForeignKey(Project, models.CASCADE, related_name="ingest_keys")


class ApiToken(NamedCredential):
    member = models.ForeignKey(Member, models.CASCADE, related_name="tokens")
    role = models.CharField(max_length=16, choices=Role)
    # Where it is limited to one.
    project = models.ForeignKey(Project, models.CASCADE, related_name="+", null=True)


class Invitation(Credential):
    tenant = models.ForeignKey(Tenant, models.CASCADE, related_name="+")
    # Null for the operator's invitation of a first owner.
    inviter = models.ForeignKey(Member, models.CASCADE, related_name="invitations", null=True)
    email = models.EmailField()
    role = models.CharField(max_length=16, choices=Role, null=True)
    projects = models.JSONField(default=list)
    expires_at = models.DateTimeField()


class LoginLink(Credential):
    user = models.ForeignKey(User, models.CASCADE)
