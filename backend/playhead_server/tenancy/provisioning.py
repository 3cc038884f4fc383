"""Create and change tenants and projects. Those that `ensure` may be repeated, and may race with themselves."""

from collections.abc import Mapping
from typing import Any
from uuid import UUID, uuid4

from django.core.exceptions import ValidationError
from django.core.validators import validate_slug
from django.db import transaction

from playhead_server.tenancy import keyrings
from playhead_server.tenancy.accounts import ensure_user
from playhead_server.tenancy.audit.models import Action
from playhead_server.tenancy.audit.recording import Caller, record
from playhead_server.tenancy.credentials import create_api_token, create_ingest_key
from playhead_server.tenancy.models import MAX_PROJECTS, MAX_SLUG_LENGTH, Member, Project, Tenant
from playhead_server.tenancy.roles import Role
from playhead_server.tenancy.team.members import Place, set_member, team_lock


@transaction.atomic
def bootstrap(tenant_slug: str, project_slug: str, email: str, password: str | None) -> dict[str, str]:
    tenant = ensure_tenant(tenant_slug)
    project = ensure_project(tenant, project_slug)
    owner = add_member(tenant_slug, email, Role.OWNER, password)
    return {
        "tenant": str(tenant.id),
        "project": str(project.id),
        "ingest_key": create_ingest_key(None, project, "Bootstrap")[1],
        "api_token": create_api_token(None, owner, "Bootstrap", Role.OWNER)[1],
    }


@transaction.atomic
def add_member(tenant_slug: str, email: str, role: str, password: str | None) -> Member:
    if role not in Role.values:
        raise ValidationError(f"The role must be one of: {', '.join(reversed(Role.values))}.")
    tenant = tenant_named(tenant_slug)
    member = set_member(None, tenant.id, ensure_user(email, password, for_tenant=tenant), Place(Role(role)))
    Member.objects.filter(id=member.id).update(is_from_groups=False)
    return member


def tenant_named(slug: str) -> Tenant:
    if (tenant := Tenant.objects.filter(slug=slug).first()) is None:
        raise ValidationError(f"There is no tenant {slug!r}. Create it with `playhead admin bootstrap`.")
    return tenant


@transaction.atomic
def ensure_tenant(slug: str, name: str | None = None, *, caller: Caller = None, must_be_new: bool = False) -> Tenant:
    _check_slug("tenant", slug)
    tenant_id = uuid4()
    defaults = {"id": tenant_id, "name": name or slug, "wrapped_hash_key": keyrings.new_wrapped_hash_key(tenant_id)}
    tenant, is_new = Tenant.objects.get_or_create(slug=slug, defaults=defaults)
    if is_new:
        keyrings.add_data_key(tenant, version=1)
        record(caller, tenant.id, Action.TENANT_CREATED, tenant.id, slug=slug)
    elif must_be_new:
        raise ValidationError(f"There is already a tenant with the slug {slug!r}.")
    return tenant


def ensure_project(
    tenant: Tenant,
    slug: str,
    name: str | None = None,
    *,
    is_demo: bool = False,
    caller: Caller = None,
    must_be_new: bool = False,
) -> Project:
    _check_slug("project", slug)
    with team_lock(tenant.id):
        defaults = {"name": name or slug, "is_demo": is_demo}
        project, is_new = Project.objects.get_or_create(tenant=tenant, slug=slug, defaults=defaults)
        if is_new:
            if tenant.projects.filter(is_deleted=False).count() > MAX_PROJECTS:
                raise ValidationError(f"A tenant may have {MAX_PROJECTS:,} projects.")
            record(caller, project, Action.PROJECT_CREATED, project.id, slug=slug)
        elif must_be_new:
            raise ValidationError(f"This tenant already has a project with the slug {slug!r}.")
    return project


@transaction.atomic
def change_tenant(caller: Caller, tenant_id: UUID, changes: Mapping[str, Any]) -> None:
    """Only these columns: saving the whole row could put back a key that a rotation has wrapped anew."""
    if Tenant.objects.filter(id=tenant_id).update(**changes):
        record(caller, tenant_id, Action.TENANT_CHANGED, tenant_id, **changes)


@transaction.atomic
def change_project(caller: Caller, project: Project, changes: Mapping[str, Any]) -> None:
    if Project.objects.filter(id=project.id).update(**changes):
        details = {name.removeprefix("own_"): value for name, value in changes.items()}
        record(caller, project, Action.PROJECT_CHANGED, project.id, **details)


def _check_slug(what: str, slug: str) -> None:
    try:
        validate_slug(slug)
    except ValidationError:
        raise ValidationError(f"A {what}'s slug may have only letters, digits, hyphens and underscores.") from None
    if len(slug) > MAX_SLUG_LENGTH:
        raise ValidationError(f"A {what}'s slug has at most {MAX_SLUG_LENGTH} characters.")
