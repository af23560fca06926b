"""The random names in links and cookies."""

import re
import secrets
from base64 import b32encode
from collections.abc import Mapping
from hashlib import sha256

KEY_COOKIE = "speed_key"
FORMER_KEY_COOKIE = "speed_former_key"
CODE_LENGTH = 16
_KEY = re.compile(r"[A-Za-z0-9_-]{16,128}")
_CODE = re.compile(r"[a-z2-7]{13,32}")


def as_code(data: bytes) -> str:
    return b32encode(data[:10]).decode().lower()


def new_code() -> str:
    """80 random bits, as 16 lower-case base32 characters."""
    return as_code(secrets.token_bytes(10))


def find_code(text: str) -> str | None:
    """The code in a pasted link or its end, whatever case and punctuation it has picked up."""
    found = _CODE.search(re.split("/[rp]/", text.lower())[-1])
    return found and found[0]


def new_key() -> str:
    return secrets.token_urlsafe(32)


def valid_key(key: str | None) -> str | None:
    return key if key and _KEY.fullmatch(key) else None


def digest(secret: str) -> str:
    """What is stored in place of a browser's key or a link's token."""
    return sha256(secret.encode()).hexdigest()


def former_browser(cookies: Mapping[str, str]) -> str:
    """A linked device keeps its old key, for a room or a party in which both devices had a place."""
    key = valid_key(cookies.get(FORMER_KEY_COOKIE))
    return digest(key) if key else ""
