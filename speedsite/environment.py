"""Reads the operator's settings. A wrong one raises a sentence that names it."""

import os
import platform
import re
import secrets
from hashlib import sha256
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_network
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any
from urllib.parse import parse_qsl, urlencode, urlsplit

import dj_database_url
import idna
from platformdirs import user_data_path
from redis.connection import parse_url

ADDRESS_KEY = "_SPEED_ADDRESS_KEY"  # not a setting: `serve` hands it to its workers

_SWITCH = dict.fromkeys(("on", "1", "true", "yes"), True) | dict.fromkeys(("off", "0", "false", "no"), False)
_QUOTES = ('""', "''", "“”", "«»")
_OUR_REDIS_OPTIONS = (
    *("protocol", "decode_responses", "legacy_responses", "encoding", "max_connections", "timeout"),
    *("socket_timeout", "socket_connect_timeout", "socket_keepalive", "retry_on_timeout", "health_check_interval"),
)
_LOOPBACK = "127.0.0.0/8 ::1"
_PRIVATE = f"{_LOOPBACK} 10.0.0.0/8 172.16.0.0/12 192.168.0.0/16 100.64.0.0/10 169.254.0.0/16 fc00::/7"
_ASCII_LABEL = re.compile(r"[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?")
_TLS_OPTIONS = ("ssl_ca_certs", "ssl_ca_path", "ssl_certfile", "ssl_keyfile", "ssl_cert_reqs", "ssl_check_hostname")
_PRAGMAS = (
    "journal_mode=WAL",
    "synchronous=FULL",  # What a visitor has been told is stored survives a power cut.
    "secure_delete=ON",  # What has been deleted does not stay in the file's free pages.
    "wal_autocheckpoint=0",  # Before SQLite 3.51.3, only one connection may checkpoint.
    "journal_size_limit=16777216",  # That connection folds the log when its file has passed this size.
)


class WrongSetting(Exception):
    """Not Django's ImproperlyConfigured, which its command line swallows."""


def text(name: str) -> str:
    """Some readers of env files leave the quotes on."""
    value = os.environ.get(name, "").strip()
    return value[1:-1].strip() if value[:1] + value[1:][-1:] in _QUOTES else value


def switch(name: str, default: bool) -> bool:
    value = text(name).lower()
    if value and value not in _SWITCH:
        raise WrongSetting(f"{name} must be on or off, not {value!r}.")
    return _SWITCH.get(value, default)


def whole_number(name: str, default: int, least: int, most: int) -> int:
    value = text(name) or str(default)
    if not (value.isascii() and value.isdigit() and len(value) < 10 and least <= int(value) <= most):
        raise WrongSetting(f"{name} must be a whole number from {least} to {most}, not {value!r}.")
    return int(value)


def home(folder: Path) -> str:
    """Stands for this machine and its data folder."""
    return sha256(os.fsencode(f"{platform.node()} {folder.resolve()}")).hexdigest()


def data_dir() -> Path:
    value = os.path.expandvars(text("SPEED_DATA_DIR"))
    if re.search(r"""["'“”«»$]|\s#""", value) and not Path(value).is_dir():
        raise WrongSetting(f"SPEED_DATA_DIR has a stray quote, comment or unknown variable in it: {value}")
    try:
        path = Path(value or user_data_path("speedsite")).expanduser().absolute()
    except RuntimeError:
        raise WrongSetting(f"SPEED_DATA_DIR begins with the home of a user who does not exist: {value}") from None
    try:
        path.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise WrongSetting(f"SPEED_DATA_DIR: cannot use the folder {path}: {error.strerror}.") from None
    if not os.access(path, os.W_OK):
        raise WrongSetting(f"SPEED_DATA_DIR: cannot write to the folder {path}.")
    return path


def secret_key(folder: Path) -> str:
    if given := text("SPEED_SECRET_KEY"):
        return given
    path = folder / "secret_key"
    try:
        if not path.exists():
            # Linked into place, so that processes that start together end up with one whole key.
            with NamedTemporaryFile("w", dir=folder) as draft:
                draft.write(secrets.token_urlsafe(50))
                draft.flush()
                os.fsync(draft.fileno())
                os.link(draft.name, path)
    except FileExistsError:
        pass
    except OSError as error:
        raise WrongSetting(f"SPEED_DATA_DIR: cannot write {path}: {error.strerror}.") from None
    try:
        if key := path.read_text().strip():
            return key
    except (OSError, UnicodeError) as error:
        raise WrongSetting(f"SPEED_DATA_DIR: cannot read {path}: {getattr(error, 'strerror', 'not text')}.") from None
    raise WrongSetting(f"{path} is empty. Delete it, or set SPEED_SECRET_KEY.")


def public_url() -> str:
    """An origin as a browser spells it, or nothing."""
    value = text("SPEED_PUBLIC_URL")
    if not value:
        return ""
    try:
        url = urlsplit(value)
        host, port = _as_browsers_spell(url.hostname or ""), url.port
        bare = not (url.path.strip("/") or url.query or url.fragment or "@" in value or re.search(r"\s", value))
        if url.scheme in ("http", "https") and bare and port != 0:
            usual = port in (None, 443 if url.scheme == "https" else 80)
            return f"{url.scheme}://{host}" if usual else f"{url.scheme}://{host}:{port}"
    except ValueError:
        pass
    raise WrongSetting(
        f"SPEED_PUBLIC_URL must be one address with no path, like https://speed.example.org, not {value!r}."
    )


def _as_browsers_spell(host: str) -> str:
    """Raises a ValueError for what cannot be a host's name."""
    if ":" in host:
        return f"[{IPv6Address(host)}]"
    labels = idna.uts46_remap(host).removesuffix(".").split(".")
    # The idna package refuses hyphens in a label's third and fourth places, which browsers and hosts accept.
    name = ".".join(label if _ASCII_LABEL.fullmatch(label) else idna.alabel(label).decode() for label in labels)
    # A name that ends in a number is an address to a browser.
    return str(IPv4Address(name)) if name.rpartition(".")[2].isdigit() else name


def trusted_proxies() -> list[IPv4Network | IPv6Network]:
    value = text("SPEED_TRUSTED_PROXIES").lower() or _LOOPBACK
    if value == "none":
        return []
    try:
        listed = value.replace("private", _PRIVATE).replace("loopback", _LOOPBACK).replace(",", " ")
        return [ip_network(part, strict=False) for part in listed.split()]
    except ValueError as error:
        raise WrongSetting(
            f"SPEED_TRUSTED_PROXIES must list addresses or networks, or be `private` or `none`: {error}."
        ) from None


def header_name(name: str) -> str:
    value = text(name)
    if value and not re.fullmatch(r"[A-Za-z0-9-]+", value):
        raise WrongSetting(f"{name} must be the name of one header, such as Fly-Client-IP, not {value!r}.")
    return value.lower()


def redis_url() -> str:
    """Without the options that would override how the site must speak to Redis."""
    value = text("REDIS_URL")
    if not value:
        return ""
    # Never quoted in a message, as it may hold a password.
    address, _, query = value.partition("?")
    options = {name: given for name, given in parse_qsl(query) if name not in _OUR_REDIS_OPTIONS}
    for name in options:
        if name not in ("db", "username", "password", "client_name") and not (
            name in _TLS_OPTIONS and value.startswith("rediss:")
        ):
            raise WrongSetting(f"REDIS_URL has the option {name[:40]!r}, which the site cannot use. Remove it.")
    try:
        parse_url(value)
        url = urlsplit(address)
        if url.fragment or not (url.path if url.scheme == "unix" else re.fullmatch(r"/?\d*/?", url.path)):
            raise ValueError
    except ValueError:
        raise WrongSetting("REDIS_URL must look like redis://host:6379/0 or unix:///path/redis.sock.") from None
    return f"{address}?{urlencode(options)}" if options else address


def channel_layers(url: str) -> dict[str, Any]:
    """Sockets join groups in their own process. With Redis, each worker has one subscription for all of their news."""
    in_process = {"BACKEND": "games.ordering.process_layer.ProcessLayer"}
    if not url:
        return {"default": in_process}
    # It waits for ever, as a quiet channel is no fault. Redis's databases share their channels, so the prefix has ours.
    host = {"address": url, "protocol": 2, "socket_timeout": None, "socket_connect_timeout": 2}
    config = {"hosts": [host], "prefix": f"speed:{parse_url(url).get('db', 0)}:"}
    layer = {"BACKEND": "channels_redis.pubsub.RedisPubSubChannelLayer", "CONFIG": config}
    return {"default": in_process, "tables": layer}


def database(folder: Path) -> dict[str, Any]:
    found: dict[str, Any] = {"ENGINE": "sqlite3", "NAME": str(folder / "speed.sqlite3")}
    if value := text("DATABASE_URL"):
        try:
            found = dict(dj_database_url.parse(value))
        except ValueError:
            found = {"ENGINE": ""}
    if found["ENGINE"].endswith("postgresql") and found["NAME"]:
        pool = {"min_size": 1, "max_size": 8, "timeout": 2, "reconnect_timeout": 2}
        options = {"connect_timeout": 2, "tcp_user_timeout": 5000, "pool": pool, **found.get("OPTIONS", {})}
        # A pooler gives each transaction any connection, so no cursor may outlast one.
        ours = {"CONN_MAX_AGE": 0, "CONN_HEALTH_CHECKS": True, "DISABLE_SERVER_SIDE_CURSORS": True}
        return {**found, **ours, "OPTIONS": options}
    if found["ENGINE"].endswith("sqlite3") and found["NAME"] not in ("", ":memory:"):
        return {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": found["NAME"],
            "CONN_MAX_AGE": None,
            "OPTIONS": {
                "transaction_mode": "IMMEDIATE",
                "timeout": 5,
                "init_command": "; ".join(f"PRAGMA {each}" for each in _PRAGMAS),
                # Enough for the moves' thread. Each length of an `IN` list is a statement, so more only takes memory.
                "cached_statements": 16,
            },
        }
    raise WrongSetting("DATABASE_URL must look like postgres://user:password@host:5432/name.")
