"""Reads the operator's settings. A wrong one raises a sentence that names it."""

import os
import secrets
from ipaddress import IPv4Network, IPv6Network, ip_network
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any
from urllib.parse import urlsplit

import dj_database_url
from platformdirs import user_data_path
from redis.connection import parse_url

_SWITCH = {"on": True, "1": True, "true": True, "off": False, "0": False, "false": False}


class WrongSetting(Exception):
    """Not Django's ImproperlyConfigured, which its command line swallows."""


def text(name: str) -> str:
    return os.environ.get(name, "").strip()


def switch(name: str, default: bool) -> bool:
    value = text(name).lower()
    if value and value not in _SWITCH:
        raise WrongSetting(f"{name} must be on or off, not {value!r}.")
    return _SWITCH.get(value, default)


def countdown_ms() -> int:
    value = text("SPEED_COUNTDOWN_MS") or "3000"
    if not (value.isascii() and value.isdigit() and len(value) < 6 and int(value) <= 60_000):
        raise WrongSetting(f"SPEED_COUNTDOWN_MS must be a whole number from 0 to 60000, not {value!r}.")
    return int(value)


def data_dir() -> Path:
    path = Path(text("SPEED_DATA_DIR") or user_data_path("speedsite")).expanduser().absolute()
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
    if key := path.read_text().strip():
        return key
    raise WrongSetting(f"{path} is empty. Delete it, or set SPEED_SECRET_KEY.")


def public_url() -> str:
    """An origin as a browser spells it, or nothing."""
    value = text("SPEED_PUBLIC_URL")
    if not value:
        return ""
    try:
        url = urlsplit(value)
        host, port = (url.hostname or "").encode("idna").decode(), url.port
        bare = not (url.path.strip("/") or url.query or url.fragment or url.username or " " in value)
        if url.scheme in ("http", "https") and host and bare:
            host = f"[{host}]" if ":" in host else host
            usual = port in (None, 443 if url.scheme == "https" else 80)
            return f"{url.scheme}://{host}" if usual else f"{url.scheme}://{host}:{port}"
    except ValueError:
        pass
    raise WrongSetting(f"SPEED_PUBLIC_URL must look like https://speed.example.org, with no path, not {value!r}.")


def trusted_proxies() -> list[IPv4Network | IPv6Network]:
    try:
        return [ip_network(part, strict=False) for part in text("SPEED_TRUSTED_PROXIES").replace(",", " ").split()]
    except ValueError as error:
        raise WrongSetting(f"SPEED_TRUSTED_PROXIES must list addresses or networks: {error}.") from None


def redis_url() -> str:
    value = text("REDIS_URL")
    try:
        if value:
            parse_url(value)
    except ValueError:
        # Not quoted, as it may hold a password.
        raise WrongSetting("REDIS_URL must look like redis://host:6379/0.") from None
    return value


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
        return {**found, "CONN_MAX_AGE": 0, "CONN_HEALTH_CHECKS": True, "OPTIONS": options}
    if found["ENGINE"].endswith("sqlite3") and found["NAME"] not in ("", ":memory:"):
        pragmas = "PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL"
        return {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": found["NAME"],
            "CONN_MAX_AGE": None,
            # Each length of an `IN` list is a statement of its own, and keeping them only makes the process grow.
            "OPTIONS": {
                "transaction_mode": "IMMEDIATE",
                "timeout": 10,
                "init_command": pragmas,
                "cached_statements": 0,
            },
        }
    raise WrongSetting("DATABASE_URL must look like postgres://user:password@host:5432/name.")
