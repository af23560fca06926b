"""The random names in links and cookies."""

import re
import secrets
import unicodedata
from base64 import b32encode
from hashlib import sha256
from urllib.parse import unquote

KEY_COOKIE = "speed_key"
FORMER_KEY_COOKIE = "speed_former_key"
CODE_LENGTH = 16
SHORT_CODE_DIGITS = 6
_KEY = re.compile(r"[A-Za-z0-9_-]{16,128}")
_CODE = re.compile(rf"[a-z2-7]{{{CODE_LENGTH}}}")
_BEFORE_A_CODE = re.compile(r"/(?:r|p|replay|move|link)/")
_ADDRESS = re.compile(r"\S*://\S*")
_NUMBER = re.compile(r"\d+(?:(?:\s{1,3}|\s?[-‐‑–—._·]\s?)\d+)*")
_MOST_SHORT_CODES = 3


def as_code(data: bytes) -> str:
    return b32encode(data[:10]).decode().lower()


def new_code() -> str:
    """80 random bits, as 16 lower-case base32 characters."""
    return as_code(secrets.token_bytes(10))


def find_code(text: str) -> str | None:
    """The code in a pasted link or its end, whatever case, line break, punctuation or word it has picked up."""
    end_of_link = _BEFORE_A_CODE.split(unquote(text).lower(), maxsplit=1)[-1]
    found = _CODE.search(_unbroken(end_of_link))
    return found[0] if found else None


def find_short_codes(text: str) -> list[str]:
    """What may be a party's short code in a message that has other numbers too, the likeliest first."""
    plain = unicodedata.normalize("NFKC", _without_formatting(_ADDRESS.sub(" / ", text)))
    found: list[list[str]] = []
    for number in _NUMBER.findall(plain):
        groups = re.findall(r"\d+", number)
        for start in range(len(groups)):
            runs = (groups[start : start + length] for length in range(1, SHORT_CODE_DIGITS + 1))
            found += [run for run in runs if len("".join(run)) == SHORT_CODE_DIGITS][:1]
    # Six digits in a row are likelier than three and three, and those than a date.
    codes = (f"{int(''.join(run)):0{SHORT_CODE_DIGITS}}" for run in sorted(found, key=len))
    return list(dict.fromkeys(codes))[:_MOST_SHORT_CODES]


def _unbroken(text: str) -> str:
    return "".join(line.strip() for line in _without_formatting(text).splitlines())


def _without_formatting(text: str) -> str:
    """Messengers put marks of direction and soft hyphens into what they show."""
    return "".join(each for each in text if unicodedata.category(each) != "Cf")


def new_key() -> str:
    return secrets.token_urlsafe(32)


def valid_key(key: str | None) -> str | None:
    return key if key and _KEY.fullmatch(key) else None


def digest(secret: str) -> str:
    """What is stored in place of a browser's key or a link's token."""
    return sha256(secret.encode()).hexdigest()
