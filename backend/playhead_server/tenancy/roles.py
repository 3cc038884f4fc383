from django.db import models


class Role(models.TextChoices):
    """From least to most. Each role may do all that those before it may."""

    ANALYST = "analyst"
    VIEWER = "viewer"
    MEMBER = "member"
    ADMIN = "admin"
    OWNER = "owner"

    @property
    def rank(self) -> int:
        return list(Role).index(self)

    def includes(self, other: "Role") -> bool:
        return self.rank >= other.rank


SEE_TIMINGS = Role.ANALYST
READ_PAYLOADS = Role.VIEWER
ANNOTATE = Role.MEMBER
MANAGE_CREDENTIALS = Role.ADMIN
MANAGE_PROJECTS = Role.ADMIN
ERASE = Role.ADMIN
DELETE_TENANT = Role.OWNER
