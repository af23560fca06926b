"""The project's own parsers under atheris: `make fuzz`. Each finding is kept as a test of its parser."""

import json
import sys
from contextlib import suppress
from pathlib import Path

import msgspec

SEEDS = Path(__file__).parent / "engine"


def message(data):
    from games.consumers import messages

    text = data.decode(errors="ignore")
    id_, command = messages.parse(text)
    messages.rejected(id_, "bad_message")
    with suppress(ValueError, RecursionError):
        plain = json.loads(text)
        # Whatever else it holds, a flat ping with an id is a ping.
        flat = (
            all(isinstance(value, str) and value.isascii() for value in (*plain, *plain.values()))
            if isinstance(plain, dict)
            else False
        )
        if flat and text.isascii() and text.count('":') == len(plain) == 3 and "x" in plain and "\\u" not in text:
            assert command or plain.get("type") != "ping" or len(plain.get("id", "x" * 33)) > 32


def position_file(data):
    from games.engine.position_file import read_position

    with suppress(ValueError):
        read_position(data)


def record(data):
    from games.engine import record
    from games.replays import coach

    try:
        steps = list(record.steps(data.decode(errors="ignore")))
    except ValueError:
        return
    for seat in (0, 1):
        coach.figures(steps, seat), coach.moments(steps, seat)


def save(data):
    from games.engine.saves import Save, table_of

    try:
        table = table_of(msgspec.json.decode(data, type=Save), "player")
    except (ValueError, RecursionError):
        return
    _use(table)


def table(data):
    from games.engine import stored

    with suppress(stored.NewerFormat):
        if loaded := stored.load(data):
            _use(stored.with_sound_record(loaded))


def _use(table):
    """Whatever is read can be shown, played on and stored again."""
    from games.engine import stored
    from games.engine.commands import Flip, Join, Pause, Ready, Tick, Turn
    from games.engine.lifecycle import Dealer, apply
    from games.engine.view import view

    for command in (Turn(), Flip(table.round, table.flips), Tick(), Pause(), Join("a", "b"), Ready(), Turn()):
        after = apply(table, 0, command, 10**9, Dealer(tuple, 0))
        table = table if isinstance(after, str) else after
        msgspec.json.encode(view(table, 0, 10**9))
        assert stored.load(stored.dump(table)) == table


TARGETS = {target.__name__: target for target in (message, position_file, record, save, table)}


def seeds(name):
    states = [path.read_bytes() for path in sorted(SEEDS.glob("format_*.json"))]
    played = json.loads(states[0])["table"]
    return {
        "message": [b'{"type":"play","id":"a","round":1,"card":"7H","pile":0}', b'{"type":"ping","id":"a","x":"[[["}'],
        "position_file": [json.dumps(played["position"]).encode()],
        "record": [played["record"].encode()],
        "save": [json.dumps({"format": 1, "mode": "computer", "level": "hard", "record": played["record"]}).encode()],
        "table": [*states, states[0].replace(b'"online"', b'"computer","level":"hard"')],
    }[name]


def main(name, folder, *options):
    import atheris

    with atheris.instrument_imports(include=["games"]):
        import django

        django.setup()
        for number, seed in enumerate(seeds(name)):
            TARGETS[name](seed)
            Path(folder, f"seed-{number}").write_bytes(seed)
    atheris.Setup([sys.argv[0], folder, "-rss_limit_mb=512", "-max_len=4096", "-timeout=5", *options], TARGETS[name])
    atheris.Fuzz()


if __name__ == "__main__":
    main(*sys.argv[1:])
