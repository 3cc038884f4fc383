from django.db import models

from playhead_server.tenancy.models import Project


class RuleSet(models.Model):
    """Only a project that redacts something has one. It is encrypted, because a pattern may name a person."""

    project = models.OneToOneField(Project, models.DO_NOTHING, primary_key=True, related_name="+", db_constraint=False)
    encrypted_rules = models.BinaryField()
