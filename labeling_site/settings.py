"""Everything that differs between sites comes from the environment; see docs/reference/settings.md."""

import os
from importlib.metadata import version
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import drf_spectacular_sidecar

from labeling_site import environment
from labeling_site.data_folder import open_data_folder, secret_key
from labeling_site.own_apps import OWN_APPS

DATA_DIR = open_data_folder()
CACHE_DIR = DATA_DIR / "cache"
PUBLIC_URL = environment.web_address("SCANSION_PUBLIC_URL")
ARCHIVE_URL = environment.web_address("SCANSION_ARCHIVE_URL", "https://archive.org")
IIIF_HOSTS = environment.hosts("SCANSION_IIIF_HOSTS")
RECONCILIATION_SERVICES = environment.web_addresses("SCANSION_RECONCILIATION_SERVICES")
OCR_LANGUAGE = os.environ.get("SCANSION_OCR_LANGUAGE", "eng")
REDIS_URL = environment.redis_url("REDIS_URL")
JOB_SILENCE_SECONDS = environment.whole_number("SCANSION_JOB_SILENCE_SECONDS", 45)
NER_RECIPE = os.environ.get("SCANSION_NER_RECIPE") or "default"
# Admins choose among these, so that none can make the server read a folder or fetch a model of their own choosing.
NER_ENCODERS = environment.names("SCANSION_NER_ENCODERS")
NER_TAGGERS = environment.names("SCANSION_NER_TAGGERS", "dslim/bert-base-NER")
SPACY_PIPELINES = environment.names("SCANSION_SPACY_PIPELINES")
TEXT_CLASSIFIERS = environment.names("SCANSION_TEXT_CLASSIFIERS")
SUGGESTER_SERVERS = environment.servers("SCANSION_SUGGESTER_SERVERS", "SCANSION_SUGGESTER_KEY_", ("ml-backend", "chat"))
SEARCH_MODEL = os.environ.get("SCANSION_SEARCH_MODEL", "Xenova/all-MiniLM-L6-v2")
INVITATION_DAYS = 7
MAX_UPLOAD_BYTES = 2 * 2**30

SECRET_KEY = os.environ.get("SCANSION_SECRET_KEY") or secret_key(DATA_DIR)
DEBUG = False

_public = urlsplit(PUBLIC_URL)
ALLOWED_HOSTS = ["127.0.0.1", "localhost", "[::1]", *filter(None, [_public.hostname])]
CSRF_TRUSTED_ORIGINS = [f"{_public.scheme}://{_public.netloc}"] if PUBLIC_URL else []
FORCE_SCRIPT_NAME = _public.path or None
SECURE_HSTS_SECONDS = 180 * 24 * 3600 if _public.scheme == "https" else 0
# Redirecting to HTTPS is the proxy's job, since only it sees the scheme. HSTS must not cover the domain's other hosts.
SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W008", "security.W021"]
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = _public.scheme == "https"
SESSION_COOKIE_PATH = CSRF_COOKIE_PATH = f"{_public.path}/"
# Cookies ignore ports, so the default names would clash with any other Django site on this host.
SESSION_COOKIE_NAME = "scansion_session"
CSRF_COOKIE_NAME = "scansion_csrf"

INSTALLED_APPS = [
    *OWN_APPS,
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "rest_framework",
    "drf_spectacular",
]
TASK_KINDS = [
    "task_kinds.page_labels.kind.PageLabels",
    "task_kinds.spans.kind.Spans",
    "task_kinds.relevance.kind.Relevance",
    "task_kinds.preference.kind.Preference",
    "task_kinds.line_roles.kind.LineRoles",
    "task_kinds.transcription.kind.Transcription",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "labeling_site.policy.content_policy",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "labeling_site.same_account.same_account",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]
ROOT_URLCONF = "labeling_site.urls"
WSGI_APPLICATION = "labeling_site.wsgi.application"
APPEND_SLASH = False
TIME_ZONE = "UTC"
USE_I18N = False
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

_own_database: dict[str, Any] = {"ENGINE": "django.db.backends.sqlite3", "NAME": DATA_DIR / "scansion.sqlite3"}
_database = environment.database("DATABASE_URL") or _own_database
if _database["ENGINE"].endswith("sqlite3"):
    _database["ENGINE"] = "labeling_site.sqlite"
    # A deferred transaction that turns into a write fails at once on a busy database; an immediate one waits.
    _database["OPTIONS"] = {"transaction_mode": "IMMEDIATE", "timeout": 30, "init_command": "PRAGMA journal_mode=WAL"}
DATABASES = {"default": _database | {"CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}}

STORAGES: dict[str, Any] = {
    "default": {
        "BACKEND": "django.core.files.storage.FileSystemStorage",
        "OPTIONS": {"location": DATA_DIR / "files", "allow_overwrite": True},
    },
}
if _bucket := environment.bucket("SCANSION_STORAGE_URL"):
    # boto3 reads the endpoint and the keys from its own variables.
    _bucket_name, _prefix = _bucket
    _place = {"bucket_name": _bucket_name, "location": _prefix, "max_memory_size": 2**24}
    STORAGES["default"] = {"BACKEND": "storages.backends.s3.S3Storage", "OPTIONS": _place}
STATIC_URL = f"{_public.path}/static/"
STATIC_ROOT = Path(__file__).parent / "static"
WHITENOISE_IMMUTABLE_FILE_TEST = r"/assets/"  # Vite names each by its content
# The API reference is Swagger UI, served straight from the package that holds it.
_sidecar = Path(drf_spectacular_sidecar.__file__).parent / "static/drf_spectacular_sidecar"
STATICFILES_DIRS = [("swagger-ui", _sidecar / "swagger-ui-dist")]
STATICFILES_FINDERS = ["django.contrib.staticfiles.finders.FileSystemFinder"]
WHITENOISE_USE_FINDERS = True

SESSION_ENGINE = "labeling_site.accounts.sessions"
AUTHENTICATION_BACKENDS = ["labeling_site.accounts.sessions.Backend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "labeling_site.accounts.authentication.TokenAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_THROTTLE_CLASSES": ["api_base.unknown_fields.KnownFieldsOnly"],
    # JSON only: a form on another site cannot send it, which also guards signing in.
    "DEFAULT_PARSER_CLASSES": ["api_base.parsers.LimitedJSONParser"],
    "DEFAULT_RENDERER_CLASSES": ["api_base.renderers.DataclassRenderer"],
    "DEFAULT_SCHEMA_CLASS": "api_base.schema.Schema",
    "EXCEPTION_HANDLER": "api_base.refusals.handle_exception",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Scansion",
    "VERSION": version("scansion"),
    "COMPONENT_SPLIT_REQUEST": True,
    "POSTPROCESSING_HOOKS": [],
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "filters": {
        "not_outages": {  # health checks are polled, and a missing scan is logged with its cause
            "()": "django.utils.log.CallbackFilter",
            "callback": lambda record: getattr(record, "status_code", None) not in (502, 503),
        }
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain", "filters": ["not_outages"]}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "WARNING"},
        **{name: {"level": "ERROR"} for name in ("django.request", "waitress.queue", "bs4.dammit")},
    },
}
