"""Saves, as a page uploads them."""

import json

import msgspec

from games.engine.saves import save_of
from games.engine.table import Mode
from tests.positions import LAST_TWO, playing

SAVE = msgspec.to_builtins(save_of(playing(LAST_TWO, Mode.COMPUTER))) | {"level": "hard", "easiest": None}
UNDER_WAY = SAVE | {"record": SAVE["record"] + "\n500 0 7H 0"}
FINISHED = SAVE | {"record": UNDER_WAY["record"] + "\n900 0 6C 0"}


def upload(person, save, query=""):
    headers = {"X-CSRFToken": person.token, "Content-Type": "application/json"}
    body = save if isinstance(save, bytes) else json.dumps(save)
    return person.http.post(f"{person.site.url}/saves/{query}", body, headers=headers, timeout=30)
