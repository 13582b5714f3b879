"""Everything follows from a few environment variables, which docs/hosting.md lists."""

import os
from pathlib import Path

from django.http.request import split_domain_port

from laurels.hosting import environment
from laurels.hosting.processes import LOG_FORMAT

PACKAGE = Path(__file__).resolve().parent
# A wheel carries templates and static files inside the package; a checkout keeps them beside it.
ASSETS = PACKAGE if (PACKAGE / "templates").is_dir() else PACKAGE.parent

# Whatever Laurels writes (the key, the database and its log, queues, caches, backups) is for its owner alone.
os.umask(0o077)

LAURELS_URL = environment.site_address()
PROXIES = environment.proxy_count()
WEBHOOK_HOSTS = environment.webhook_hosts()
# Every client is given both, as in Redis.from_url(REDIS_URL, **REDIS_OPTIONS).
REDIS_URL, REDIS_OPTIONS = environment.redis()
DATA = environment.data_folder()
SECRET_KEY = environment.secret_key(DATA / "secret-key")

DEBUG = environment.debugging(LAURELS_URL)
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
if LAURELS_URL:
    ALLOWED_HOSTS.append(split_domain_port(LAURELS_URL.partition("://")[2])[0])
    CSRF_TRUSTED_ORIGINS = [LAURELS_URL]
if LAURELS_URL.startswith("https://"):
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_SSL_HOST = LAURELS_URL.removeprefix("https://")
    SECURE_REDIRECT_EXEMPT = ["^healthz$"]
    SECURE_HSTS_SECONDS = 180 * 24 * 3600
    # These ask for HSTS on subdomains and in browsers' preload lists, which would reach sites that are not Laurels's.
    SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]

WEB_THREADS = 8
# For a signed-in organiser, a 20 MB paste with every byte percent-encoded. The middleware allows others less.
DATA_UPLOAD_MAX_MEMORY_SIZE = 64 * 2**20
DATA_UPLOAD_MAX_NUMBER_FIELDS = 90_000  # Eighteen for each of an event's 5,000 entrants.
DATA_UPLOAD_MAX_NUMBER_FILES = 5
FILE_UPLOAD_PERMISSIONS = 0o600

DATABASES = {"default": environment.database(DATA / "laurels.sqlite3")}
DEFAULT_AUTO_FIELD = "django.db.models.AutoField"

CACHES: dict[str, environment.Options] = {
    "default": (
        {
            "BACKEND": "django.core.cache.backends.redis.RedisCache",
            "LOCATION": REDIS_URL,
            "OPTIONS": REDIS_OPTIONS,
            "KEY_PREFIX": "laurels",
        }
        if REDIS_URL
        else {"BACKEND": "django.core.cache.backends.filebased.FileBasedCache", "LOCATION": DATA / "cache"}
    ),
    # Entries hold the league's revision, so each process can keep its own copies and none is ever served stale.
    "pages": {"BACKEND": "laurels.public.caching.BoundedCache", "OPTIONS": {"MAX_BYTES": 8 << 20}},
}

INSTALLED_APPS = [
    "laurels",
    "ratings",
    "leagues",
    "django.contrib.admin.apps.SimpleAdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django.contrib.humanize",
    "django_tables2",
    "django_filters",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "laurels.hosting.middleware.Availability",
    "laurels.public.caching.PageCache",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "laurels.hosting.middleware.Protection",
]
if DEBUG:
    MIDDLEWARE.insert(0, "laurels.hosting.middleware.loopback_only")
    MIDDLEWARE.remove("laurels.public.caching.PageCache")  # An edited template shows at once.
CSRF_FAILURE_VIEW = "laurels.web.errors.csrf_failure"
ROOT_URLCONF = "laurels.urls"
WSGI_APPLICATION = "laurels.wsgi.application"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates" / "desk"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
            "builtins": ["laurels.desk.menu"],
        },
    },
    {
        "BACKEND": "django.template.backends.jinja2.Jinja2",
        "DIRS": [ASSETS / "templates" / "public"],
        "OPTIONS": {"environment": "laurels.public.jinja.environment"},
    },
]

STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS / "static"]
WHITENOISE_USE_FINDERS = True

LOGIN_URL = "admin:login"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator", "OPTIONS": {"min_length": 10}},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]

LANGUAGE_CODE = os.environ.get("LAURELS_LANGUAGE") or "en-gb"
LOCALE_PATHS = [PACKAGE / "locale"]
TIME_ZONE = "UTC"

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": LOG_FORMAT}},
    "filters": {"wrong_host": {"()": "django.utils.log.CallbackFilter", "callback": environment.wrong_host}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    # Any stranger can cause a 404 or a 400, and the proxy already logs those.
    "loggers": {
        "django.request": {"level": "ERROR"},
        "django.security": {"level": "CRITICAL"},
        "django.security.DisallowedHost": {"level": "WARNING", "filters": ["wrong_host"]},
        "django.security.csrf": {"level": "WARNING"},
        # Their messages would repeat a webhook's address, which is a secret.
        "urllib3": {"level": "CRITICAL"},
        "requests_hardened": {"level": "CRITICAL"},
    },
}
