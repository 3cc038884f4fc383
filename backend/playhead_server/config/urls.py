from django.urls import URLPattern, URLResolver, include, path, re_path
from django.views.decorators.csrf import csrf_exempt
from drf_spectacular.views import SpectacularJSONAPIView

from playhead_server.api import problems
from playhead_server.config.health import views as health
from playhead_server.conversations.views import listing, replay
from playhead_server.ingest import http as otlp
from playhead_server.ingest import usage_views as usage
from playhead_server.ingest import views as ingest
from playhead_server.tenancy.signon import oidc_views
from playhead_server.tenancy.views import session
from playhead_server.web import views as web

api: list[URLPattern | URLResolver] = [
    path("openapi.json", SpectacularJSONAPIView.as_view(authentication_classes=[])),
    path("session", session.SessionView.as_view()),
    path("", include("playhead_server.tenancy.urls")),
    path("", include("playhead_server.tenancy.signon.urls")),
    path("projects/<uuid:project_id>/stats", ingest.StatsView.as_view()),
    path("projects/<uuid:project_id>/ingest", ingest.IngestStatusView.as_view()),
    path("projects/<uuid:project_id>/quarantine/retry", ingest.QuarantineRetryView.as_view()),
    path("projects/<uuid:project_id>/quota-warnings", usage.QuotaWarningsView.as_view()),
    path("tenants/<uuid:tenant_id>/quotas", usage.TenantQuotasView.as_view()),
    path("", include("playhead_server.operators.urls")),
    path("projects/<uuid:project_id>/conversations", listing.ConversationListView.as_view()),
    path("projects/<uuid:project_id>/conversations/search", listing.ConversationSearchView.as_view()),
    path("conversations/<uuid:conversation_id>", replay.ConversationView.as_view()),
    path("conversations/<uuid:conversation_id>/turns", replay.TurnListView.as_view()),
    path("conversations/<uuid:conversation_id>/events", replay.EventListView.as_view()),
    path("conversations/<uuid:conversation_id>/events/<str:event_id>", replay.EventView.as_view()),
    path("", include("playhead_server.conversations.inspection.urls")),
    path("", include("playhead_server.conversations.checkpoints.urls")),
    path("", include("playhead_server.conversations.annotations.urls")),
    path("", include("playhead_server.conversations.keeps.urls")),
    path("", include("playhead_server.conversations.comparison.urls")),
    path("", include("playhead_server.conversations.exports.urls")),
    path("", include("playhead_server.conversations.search.urls")),
    path("", include("playhead_server.conversations.saved_views.urls")),
    path("", include("playhead_server.experiments.again.urls")),
    path("", include("playhead_server.lifecycle.tiering.urls")),
    path("", include("playhead_server.lifecycle.retention.urls")),
    path("", include("playhead_server.lifecycle.erasure.urls")),
    path("", include("playhead_server.lifecycle.id_lists.urls")),
    path("", include("playhead_server.lifecycle.end_users.urls")),
    path("", include("playhead_server.lifecycle.rotation.urls")),
    path("", include("playhead_server.experiments.urls")),
    path("", include("playhead_server.failures.urls")),
    path("", include("playhead_server.metrics.urls")),
    path("", include("playhead_server.explain.urls")),
    path("", include("playhead_server.redaction.urls")),
    path("", include("playhead_server.alerts.urls")),
    path("", include("playhead_server.lifecycle.selective.urls")),
]

for_other_programs = [
    # An endpoint written with a slash too many still works: exporters take a redirect for success, or fail on it.
    re_path(r"^(?:/)*v1/(?P<signal_name>traces|logs)/?$", otlp.export),
    # Where Langfuse's SDKs send.
    re_path(r"^(?:/)*api/public/otel/v1/(?P<signal_name>traces|logs)/?$", otlp.export),
    path("gateway/", include("playhead_server.gateway.urls")),
    path("healthz", health.healthz),
    path("readyz", health.readyz),
    # Registered with the identity provider.
    path("login/oidc/callback", oidc_views.finish),
]

urlpatterns = [
    *for_other_programs,
    re_path(r"^(?:v1/|api/public/|api/v1/(?:traces|logs))", otlp.unknown_signal),
    path("api/v1/", include(api)),
    path("login/link/<str:secret>", session.follow_login_link),
    path("login/oidc", oidc_views.begin),
    re_path(r"^(?:api|static)(?:/|$)", csrf_exempt(problems.not_found)),
    re_path(r"", web.app),
]

handler400 = problems.bad_request
handler404 = problems.not_found
handler500 = problems.server_error
