"""The site's own shuffle."""

import random
from collections import Counter

from games import deals
from games.engine.cards import PACK


def test_every_order_is_as_likely_as_any_other(monkeypatch):
    monkeypatch.setattr(deals.secrets, "token_bytes", random.Random(1).randbytes)
    orders = Counter(deals.shuffle(PACK[:4]) for _ in range(24_000))
    assert len(orders) == 24
    assert all(880 < count < 1120 for count in orders.values()), orders


def test_each_shuffle_is_new_and_has_the_whole_pack():
    first, second = deals.shuffle(PACK), deals.shuffle(PACK)
    assert first != second
    assert sorted(first) == sorted(second) == sorted(PACK)
