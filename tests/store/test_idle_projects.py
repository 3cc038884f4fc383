"""A project with nothing due costs the periodic jobs no query of its own."""

from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from playhead_server.lifecycle.retention.expiring import expire_due, prune_due
from playhead_server.lifecycle.tiering.moving import tier_due
from playhead_server.tenancy.models import Project, Tenant
from tests.support.erasing import turn
from tests.support.keeping import pin


@pytest.fixture(scope="module", autouse=True)
def idle_projects(new_project):
    """One of them has a turn that is past its period, and pinned."""
    recent, pinned = new_project(), new_project()
    for project in (recent, pinned):
        project.record(*turn(1, "anns", "ann", "hers"))
        project.seal()
    pin(pinned, pinned.conversations()[0])
    Project.objects.filter(id=pinned.id).update(inherits_retention=False, own_retention_seconds=1)
    tenant = Tenant.objects.first()
    Project.objects.bulk_create(Project(tenant=tenant, slug=f"idle-{n}", name="Idle") for n in range(998))


@pytest.mark.parametrize("job", [expire_due, prune_due, tier_due])
def test_a_round_over_a_thousand_idle_projects_is_one_query(job):
    with CaptureQueriesContext(connection) as queries:
        steps = list(job(timezone.now() + timedelta(hours=1)))

    assert (len(steps), len(queries)) == (0, 1)
