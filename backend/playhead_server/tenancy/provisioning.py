"""Create what is missing. Each of these may be repeated, and may race with itself."""

from uuid import uuid4

from django.contrib.auth.hashers import make_password
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.core.validators import validate_email, validate_slug
from django.db import transaction

from playhead_server.tenancy import keyrings
from playhead_server.tenancy.credentials import create_api_token, create_ingest_key
from playhead_server.tenancy.models import MAX_SLUG_LENGTH, Member, Project, Tenant, User
from playhead_server.tenancy.roles import Role

MAX_EMAIL_LENGTH = 254
MAX_PASSWORD_LENGTH = 1024


@transaction.atomic
def bootstrap(tenant_slug: str, project_slug: str, email: str, password: str | None) -> dict[str, str]:
    tenant = ensure_tenant(tenant_slug)
    project = ensure_project(tenant, project_slug)
    owner = set_member(tenant, ensure_user(email, password), Role.OWNER)
    return {
        "tenant": str(tenant.id),
        "project": str(project.id),
        "ingest_key": create_ingest_key(project, "Bootstrap")[1],
        "api_token": create_api_token(owner, "Bootstrap", Role.OWNER)[1],
    }


@transaction.atomic
def add_member(tenant_slug: str, email: str, role: str, password: str | None) -> Member:
    if role not in Role.values:
        raise ValidationError(f"The role must be one of: {', '.join(reversed(Role.values))}.")
    if (tenant := Tenant.objects.filter(slug=tenant_slug).first()) is None:
        raise ValidationError(f"There is no tenant {tenant_slug!r}. Create it with `playhead admin bootstrap`.")
    return set_member(tenant, ensure_user(email, password), Role(role))


@transaction.atomic
def ensure_tenant(slug: str, name: str | None = None) -> Tenant:
    _check_slug("tenant", slug)
    tenant_id = uuid4()
    defaults = {"id": tenant_id, "name": name or slug, "wrapped_hash_key": keyrings.new_wrapped_hash_key(tenant_id)}
    tenant, created = Tenant.objects.get_or_create(slug=slug, defaults=defaults)
    if created:
        keyrings.add_data_key(tenant, version=1)
    return tenant


def ensure_project(tenant: Tenant, slug: str, name: str | None = None, *, is_demo: bool = False) -> Project:
    _check_slug("project", slug)
    defaults = {"name": name or slug, "is_demo": is_demo}
    return Project.objects.get_or_create(tenant=tenant, slug=slug, defaults=defaults)[0]


def ensure_user(email: str, password: str | None = None) -> User:
    """Without a password, a new user can log in only by link, and an existing one keeps theirs."""
    email = email.strip().lower()
    validate_email(email)
    if len(email) > MAX_EMAIL_LENGTH:
        raise ValidationError(f"An email address has at most {MAX_EMAIL_LENGTH} characters.")
    if password is not None:
        if len(password) > MAX_PASSWORD_LENGTH:
            raise ValidationError(f"A password has at most {MAX_PASSWORD_LENGTH} characters.")
        validate_password(password)
    user, _ = User.objects.get_or_create(email=email, defaults={"password": make_password(None)})
    # Setting the same password again would log its owner out everywhere.
    if password is not None and not (user.has_usable_password() and user.check_password(password)):
        user.set_password(password)
        user.save(update_fields=["password"])
    return user


@transaction.atomic
def set_member(tenant: Tenant, user: User, role: Role) -> Member:
    Tenant.objects.select_for_update(no_key=True).get(id=tenant.id)
    member, _ = Member.objects.update_or_create(tenant=tenant, user=user, defaults={"role": role})
    if not tenant.members.filter(role=Role.OWNER).exists():
        raise ValidationError("A tenant needs an owner. Make someone else one first.")
    return member


def _check_slug(what: str, slug: str) -> None:
    try:
        validate_slug(slug)
    except ValidationError:
        raise ValidationError(f"A {what}'s slug may have only letters, digits, hyphens and underscores.") from None
    if len(slug) > MAX_SLUG_LENGTH:
        raise ValidationError(f"A {what}'s slug has at most {MAX_SLUG_LENGTH} characters.")
