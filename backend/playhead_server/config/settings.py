from urllib.parse import urlsplit

import django_stubs_ext

from playhead_server.config.environment import read_environment
from playhead_server.crypto.root import signing_secret
from playhead_server.tenancy.signon.options import backends
from playhead_server.web.bundle import PUBLIC

# Lets annotations such as Field[str, str] be evaluated.
django_stubs_ext.monkeypatch()

_environment = read_environment()

ROOT_KEYS = _environment.root_keys
# Without a root key, Django refuses to sign anything. Only tools such as the schema generator run that way.
# With several, config.root_rotation keeps this to the one in use.
SECRET_KEY = signing_secret(ROOT_KEYS.listed[0]) if ROOT_KEYS else ""
REDIS_URL = _environment.redis_url
COLD_STORE = _environment.cold_store
PUBLIC_URL = _environment.public_url
SEAL_AFTER_SECONDS = _environment.seal_after_seconds
MAX_BACKLOG_BYTES = _environment.max_backlog_bytes
GATEWAY_UPSTREAMS = _environment.gateway_upstreams
GATEWAY_MAX_CALLS = _environment.gateway_max_calls
GATEWAY_TIMEOUT_SECONDS = _environment.gateway_timeout_seconds
OUTBOUND_ALLOWED_NETWORKS = _environment.outbound_allowed_networks
EMAIL = _environment.email
DRAIN_SECONDS = _environment.drain_seconds
RUN_SENDER_FINDER = "playhead_server.experiments.sending.find_sender"

DATABASES = {"default": _environment.database}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
# Login throttling must be shared between processes, and must not depend on Redis. A flood of guesses at other
# accounts must not push an account's count out.
CACHES = {
    "default": {
        "BACKEND": "django.core.cache.backends.db.DatabaseCache",
        "LOCATION": "throttle_cache",
        "OPTIONS": {"MAX_ENTRIES": 100_000},
    }
}

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "allauth",
    "allauth.account",
    "allauth.mfa",
    "allauth.socialaccount",
    "drf_spectacular",
    "playhead_server.tenancy",
    "playhead_server.tenancy.audit",
    "playhead_server.storage",
    "playhead_server.conversations",
    "playhead_server.conversations.annotations",
    "playhead_server.conversations.saved_views",
    "playhead_server.conversations.keeps",
    "playhead_server.metrics",
    "playhead_server.removal",
    "playhead_server.redaction",
    "playhead_server.quotas",
    "playhead_server.ingest",
    "playhead_server.alerts",
    "playhead_server.experiments",
    "playhead_server.failures",
    "playhead_server.lifecycle.selective",
    "playhead_server.lifecycle.rotation",
]
MIDDLEWARE = [
    "playhead_server.web.headers.common_headers",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
]
ROOT_URLCONF = "playhead_server.config.urls"
# Exporters reach the service by any name. Only an admin's own Host header is ever kept, for the links in alerts.
ALLOWED_HOSTS = ["*"]
DATA_UPLOAD_MAX_MEMORY_SIZE = 1024 * 1024
TIME_ZONE = "UTC"
USE_I18N = False

STATIC_URL = "/static/"
STATIC_ROOT = PUBLIC if PUBLIC.exists() else None
WHITENOISE_IMMUTABLE_FILE_TEST = r"-[\w-]{8}\.\w+$"
WHITENOISE_ALLOW_ALL_ORIGINS = False

PASSWORD_LOGIN = _environment.password_login
OIDC = _environment.oidc
AUTH_USER_MODEL = "tenancy.User"
AUTHENTICATION_BACKENDS = backends(password_login=PASSWORD_LOGIN)
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
ACCOUNT_ADAPTER = "playhead_server.tenancy.adapter.AccountAdapter"
ACCOUNT_LOGIN_METHODS = {"email"}
ACCOUNT_SIGNUP_FIELDS = ["email*", "password1*"]
ACCOUNT_USER_MODEL_USERNAME_FIELD = None
ACCOUNT_RATE_LIMITS = {
    "current_password": "5/5m/key",
    "totp": "5/5m/key,20/d/key",
    "totp_enrolment": "10/5m/key",
    "reset_password": "30/h/ip,5/h/key",
    # A whole office may share one address.
    "oidc": "240/m/ip",
}
MFA_ADAPTER = "playhead_server.tenancy.signon.mfa_adapter.EncryptingAdapter"
MFA_TOTP_ISSUER = "Playhead"
MFA_TOTP_TOLERANCE = 1
MFA_RECOVERY_CODE_DIGITS = 12
ALLAUTH_TRUSTED_PROXY_COUNT = _environment.trusted_proxy_count

SESSION_ENGINE = "playhead_server.tenancy.hashed_sessions"
# Browsers share cookies between ports, so on localhost the usual names would clash with other Django sites.
SESSION_COOKIE_NAME = "playhead_session"
CSRF_COOKIE_NAME = "playhead_csrf"
CSRF_COOKIE_HTTPONLY = True
CSRF_TRUSTED_ORIGINS = [PUBLIC_URL] if PUBLIC_URL else []

_public = urlsplit(PUBLIC_URL or "")
IS_HTTPS = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = _public.scheme == "https"
SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https") if _environment.trusted_proxy_count else None
SECURE_SSL_HOST = _public.netloc or None
# Only pages are redirected. Programs take a redirect for success or fail on it, and have sent their secret by then.
SECURE_REDIRECT_EXEMPT = [r"^(?:healthz|readyz)$", r"^(?:v1|api|gateway)/"]
# Browsers apply it to every port of a host, and so would to all else that runs on a developer's machine.
SECURE_HSTS_SECONDS = 365 * 86_400 if IS_HTTPS and _public.hostname != "localhost" else 0
# HSTS for subdomains, and preloading, which needs that: other hosts are for the domain's owner to decide on.
SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "playhead_server.tenancy.authentication.TokenAuthentication",
        "playhead_server.tenancy.authentication.BrowserAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_THROTTLE_CLASSES": ["playhead_server.quotas.throttle.ApiThrottle"],
    "DEFAULT_PARSER_CLASSES": ["rest_framework.parsers.JSONParser"],
    "DEFAULT_RENDERER_CLASSES": ["playhead_server.api.rendering.QuickJSONRenderer"],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "playhead_server.api.negotiation.AlwaysJSON",
    "DEFAULT_METADATA_CLASS": None,
    "DEFAULT_SCHEMA_CLASS": "playhead_server.api.schema.SchemaWithProblems",
    "EXCEPTION_HANDLER": "playhead_server.api.problems.handle_exception",
    "URL_FORMAT_OVERRIDE": None,
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Playhead",
    "VERSION": "1",
    "COMPONENT_SPLIT_REQUEST": True,
    "SERVE_INCLUDE_SCHEMA": False,
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "POSTPROCESSING_HOOKS": [
        "drf_spectacular.hooks.postprocess_schema_enums",
        "playhead_server.config.audiences.mark_audiences",
    ],
    "ENUM_GENERATE_CHOICE_DESCRIPTION": False,
    "ENUM_NAME_OVERRIDES": {
        "Role": "playhead_server.tenancy.roles.Role",
        "ProjectRole": "playhead_server.tenancy.roles.PROJECT_ROLES",
        "Ability": "playhead_server.tenancy.roles.ABILITY_NAMES",
        "AuditAction": "playhead_server.tenancy.audit.serializers.ACTIONS",
        "AnnotationSource": "playhead_server.conversations.annotations.models.Source",
        "ChannelChangeKind": "playhead_server.conversations.checkpoints.serializers.CHANNEL_CHANGES",
        "TextSource": "playhead_server.conversations.inspection.serializers.SOURCES",
        "AlertMetric": "playhead_server.alerts.models.Metric",
        "AlertState": "playhead_server.alerts.models.State",
        "AlertChange": "playhead_server.alerts.models.Change",
        "AlertChannel": "playhead_server.alerts.models.Channel",
        "AlertOutcome": "playhead_server.alerts.models.Outcome",
        "QuotaRefusal": "playhead_server.quotas.serializers.REFUSAL_CODES",
        "ModelApi": "playhead_server.experiments.again.serializers.APIS",
        "DivergenceCode": "playhead_server.experiments.again.serializers.DIVERGENCE_CODES",
        "MessageRole": ["system", "user", "assistant", "tool"],
        "StatusEnum": "playhead_server.conversations.serializers.STATUSES",
        "ErasureStatus": "playhead_server.lifecycle.erasure.serializers.STATUSES",
        "KindEnum": "playhead_server.conversations.serializers.KINDS",
        "ExperimentStatus": "playhead_server.experiments.models.Status",
        "RunEnding": "playhead_server.experiments.serializers.ENDINGS",
        "RerunHold": "playhead_server.experiments.serializers.HOLDS",
        "RunHold": "playhead_server.experiments.serializers.SHOWN_HOLDS",
        "RunPurpose": "playhead_server.experiments.models.Purpose",
        "UnheldPurpose": "playhead_server.failures.serializers.UNHELD_PURPOSES",
        "FailureStatus": "playhead_server.failures.serializers.STATUSES",
        "ProofInputs": "playhead_server.failures.serializers.PROOF_INPUTS",
        "ResultOutcome": "playhead_server.failures.models.Outcome",
        "ResultSource": "playhead_server.failures.models.Source",
        "PredicateType": "playhead_server.failures.validators.PREDICATE_TYPES",
        "ValidatorType": "playhead_server.failures.validators.VALIDATOR_TYPES",
        "EditAction": "playhead_server.experiments.serializers.EDIT_ACTIONS",
        "DecisionAction": "playhead_server.experiments.serializers.DECISIONS",
        "RunnerKind": "playhead_server.experiments.serializers.RUNNER_KINDS",
        "ChangeEnum": ["added", "changed", "kept"],
    },
}

LOGGING_CONFIG = "playhead_server.config.logs.configure"
LOGGING = _environment.log_options
