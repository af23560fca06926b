"""Everything that an operator may change comes from the environment: see docs/hosting.md."""

from pathlib import Path
from urllib.parse import urlsplit

from . import VERSION, environment, logs

SPEED_VERSION = VERSION
SPEED_DATA_DIR = environment.data_dir()
SPEED_PUBLIC_URL = environment.public_url()
SPEED_HOME = environment.home(SPEED_DATA_DIR)
SPEED_COUNTDOWN_MS = environment.whole_number("SPEED_COUNTDOWN_MS", 3000, 0, 60_000)
SPEED_PATIENCE_MS = environment.whole_number("SPEED_PATIENCE_MS", 30_000, 100, 3_600_000)
SPEED_RATE_LIMITS = environment.switch("SPEED_RATE_LIMITS", True)
SPEED_TRUSTED_PROXIES = environment.trusted_proxies()
SPEED_CLIENT_IP_HEADER = environment.header_name("SPEED_CLIENT_IP_HEADER")
SPEED_METRICS_TOKEN = environment.text("SPEED_METRICS_TOKEN")
SPEED_CONTACT = environment.text("SPEED_CONTACT")
SPEED_REQUEST_SECONDS = 15  # for a request to arrive
SPEED_STOP_SECONDS = 10  # for a worker to stop. With two more for its supervisor, that is within every recipe's 15.
REDIS_URL = environment.redis_url()
DEBUG = environment.switch("SPEED_DEBUG", False)
SECRET_KEY = environment.secret_key(SPEED_DATA_DIR)
SPEED_ADDRESS_KEY = environment.text(environment.ADDRESS_KEY) or SECRET_KEY
DATABASES = {"default": environment.database(SPEED_DATA_DIR)}
CHANNEL_LAYERS = environment.channel_layers(REDIS_URL)
# Parts of pages are cached in each process. While templates are being edited, they are not.
_cache = {"BACKEND": f"django.core.cache.backends.{'dummy.Dummy' if DEBUG else 'locmem.LocMem'}Cache"}
CACHES = {"default": _cache, "template_fragments": _cache}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

INSTALLED_APPS = [
    "speedsite",
    "games",
    "games.admin_site.Config",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django_htmx",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "speedsite.middleware.SiteMiddleware",
    "speedsite.cookies.CookieGuardMiddleware",
    "games.pages.release.OtherReleaseMiddleware",
    "django.middleware.gzip.GZipMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
]
ROOT_URLCONF = "speedsite.urls"
ASGI_APPLICATION = "speedsite.asgi.application"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.template.context_processors.i18n",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]

# With no public address, the site answers to whatever the home network calls this machine.
_host = urlsplit(SPEED_PUBLIC_URL).hostname
ALLOWED_HOSTS = [f"[{_host}]" if ":" in _host else _host, "localhost", "127.0.0.1", "[::1]"] if _host else ["*"]
CSRF_TRUSTED_ORIGINS = [SPEED_PUBLIC_URL] if SPEED_PUBLIC_URL else []
CSRF_FAILURE_VIEW = "games.pages.errors.csrf_failure"
# All ports of a host share their cookies, and Django's usual names would be a neighbour's too.
CSRF_COOKIE_NAME = "speed_csrf"
SESSION_COOKIE_NAME = "speed_session"
MESSAGE_STORAGE = "django.contrib.messages.storage.session.SessionStorage"
CSRF_COOKIE_SECURE = SESSION_COOKIE_SECURE = LANGUAGE_COOKIE_SECURE = SPEED_PUBLIC_URL.startswith("https:")
SECURE_HSTS_SECONDS = 365 * 86400 if SESSION_COOKIE_SECURE else 0
SECURE_REFERRER_POLICY = "same-origin"
# HSTS for subdomains, the redirect to https and HSTS preloading are the operator's to choose, at the proxy.
SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W008", "security.W021"]
DATA_UPLOAD_MAX_MEMORY_SIZE = 64 * 1024
DATA_UPLOAD_MAX_NUMBER_FIELDS = 2000  # as many rooms as the admin panel's form can name in that size

LANGUAGE_CODE = "en"
LOCALE_PATHS = [SPEED_DATA_DIR / "locale"]  # games/locale/, compiled when the site starts
LANGUAGES = [
    ("en", "English"),
    ("es", "Español"),
    ("ru", "Русский"),
]
LANGUAGE_COOKIE_AGE = 400 * 86400  # as long as the key lasts, which the privacy page says
LANGUAGE_COOKIE_SAMESITE = "Lax"
TIME_ZONE = "UTC"

# A wheel carries the checkout's static/ inside this package.
_package = Path(__file__).resolve().parent
STATICFILES_DIRS = [_package / "static" if (_package / "static").is_dir() else _package.parent / "static"]
STATIC_URL = "/static/"
STATIC_ROOT = SPEED_DATA_DIR / "static"
STORAGES = {"staticfiles": {"BACKEND": "speedsite.static_files.Storage"}}
WHITENOISE_ALLOW_ALL_ORIGINS = False

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "plain": {"()": "speedsite.logs.Discreet", "fmt": "%(asctime)s %(levelname)s %(name)s: %(message)s"},
        "bare": {"()": "speedsite.logs.Discreet"},
    },
    "handlers": {
        "console": {"class": "logging.StreamHandler", "formatter": "plain"},
        "admin": {
            "class": "games.housekeeping.error_log.Remembering",
            "formatter": "bare",
            "level": "ERROR",
        },
    },
    "root": {"handlers": ["console", "admin"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "WARNING"},
        "django.request": {"level": "ERROR", "filters": [logs.brief_outages]},
        "games.housekeeping.cleanup": {"level": "INFO"},
        # These repeat, every second, what the health check says once.
        "channels_redis": {"level": "CRITICAL"},
        "psycopg": {"level": "ERROR"},
    },
}
