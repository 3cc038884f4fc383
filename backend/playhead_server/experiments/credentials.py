"""Launch codes and run tokens. Nothing is cached, so each stops working with the next request."""

from typing import Any

from django.utils import timezone
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request

from playhead_server.experiments.errors import not_now
from playhead_server.experiments.limits import RUN_TOKEN_GRACE
from playhead_server.experiments.models import Experiment, Status
from playhead_server.experiments.showing import experiments
from playhead_server.tenancy.access import Reach
from playhead_server.tenancy.credentials import (
    LAUNCH_CODE_PREFIX,
    RUN_TOKEN_PREFIX,
    bearer_secret,
    digest_of,
    is_in_force,
)
from playhead_server.tenancy.models import User
from playhead_server.tenancy.roles import EXPERIMENT

_GONE = "or its experiment is gone with a conversation that was erased or expired."


def experiment_of_launch_code(secret: str) -> Experiment:
    experiment = _vouched_for(f"The launch code is unknown, {_GONE}", launch_digest=digest_of(secret))
    if experiment.started_at:
        raise AuthenticationFailed("The launch code has been used. Each is good once: arm the experiment again.")
    if experiment.status is not Status.ARMED:
        raise AuthenticationFailed(not_now(experiment.status).detail)
    return experiment


def experiment_of_run_token(secret: str) -> Experiment:
    experiment = _vouched_for(f"The run token is unknown, {_GONE}", run_digest=digest_of(secret))
    if (end := experiment.end) and end + RUN_TOKEN_GRACE <= timezone.now():
        raise AuthenticationFailed(f"The run token has expired. {not_now(experiment.status).detail}")
    return experiment


def _vouched_for(unknown: str, **digest: str) -> Experiment:
    rows = experiments().select_related("author_token", "host__user", "host_token")
    if (experiment := rows.filter(project__is_deleted=False, **digest).first()) is None:
        raise AuthenticationFailed(unknown)
    sponsors = [(experiment.author, experiment.author_token, experiment.author_token_id)]
    if experiment.host_id:
        sponsors.append((experiment.host, experiment.host_token, experiment.host_token_id))
    for member, token, token_id in sponsors:
        is_revoked = token_id is not None and not (token and is_in_force(token))
        if member is None or is_revoked or not Reach(member, token).standing(experiment.project_id).may(EXPERIMENT):
            raise AuthenticationFailed(
                "Whoever armed this experiment, or runs it, has lost the membership, role or API token for that."
            )
    return experiment


class RunAuthentication(BaseAuthentication):
    """`request.auth` is the experiment, and `request.user` the member on whose machine it runs."""

    finders = {RUN_TOKEN_PREFIX: experiment_of_run_token}
    wanted = "the run token (phr_...) that POST /run/launch gave"

    def authenticate(self, request: Request) -> tuple[User, Experiment]:
        secret = bearer_secret(request.headers.get("Authorization", "")) or ""
        for prefix, find in self.finders.items():
            if secret.startswith(prefix):
                experiment = find(secret)
                member = experiment.host or experiment.author
                assert member is not None
                return member.user, experiment
        raise AuthenticationFailed(f"This takes only {self.wanted}, as `Authorization: Bearer ...`.")

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


class LaunchAuthentication(RunAuthentication):
    finders = {LAUNCH_CODE_PREFIX: experiment_of_launch_code}
    wanted = "an experiment's launch code (phl_...)"


class LaunchOrRunAuthentication(RunAuthentication):
    finders = LaunchAuthentication.finders | RunAuthentication.finders
    wanted = "an experiment's launch code (phl_...) or run token (phr_...)"


class RunScheme(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class: type[RunAuthentication] = RunAuthentication
    name = "runToken"

    def get_security_definition(self, auto_schema: Any) -> dict[str, Any]:
        return {"type": "http", "scheme": "bearer"}


class LaunchScheme(RunScheme):  # type: ignore[no-untyped-call]
    target_class = LaunchAuthentication
    name = "launchCode"


class LaunchOrRunScheme(RunScheme):  # type: ignore[no-untyped-call]
    target_class = LaunchOrRunAuthentication
    name = "launchCodeOrRunToken"
