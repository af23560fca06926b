"""The game through its sockets, on both orderings."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from games.engine import record, stored
from games.engine.commands import Level
from games.engine.table import Mode, new_table
from tests.clients import Game, Person, make_moves, next_move, room_at, set_save, sql, start
from tests.harness.link import PoorLink
from tests.harness.servers import ROOT, Site, wait_for
from tests.positions import BLOCKED, EXAMPLES, ONE_PILE, OPENING, flip, play, position


@pytest.mark.parametrize("name", EXAMPLES)
def test_the_worked_examples(sites, name):
    position, at_start, *steps = EXAMPLES[name]
    sockets = Game(sites, position).sockets
    assert at_start.items() <= sockets[0].state.items()
    for seat, command, expected in steps:
        answer = sockets[seat].ask(command)
        assert expected.items() <= (answer | sockets[seat].me).items()


def test_a_state_shows_each_seat_its_own_hand_alone(sites):
    game = Game(sites, OPENING)
    first, second = game
    answer = first.ask(play("7H"))
    player = {"ready": True, "connected": True, "wants_deal": False}
    assert answer == {
        "type": "state",
        "seq": first.states[-2]["seq"] + 1,
        "ack": "1",
        "mode": "online",
        "seat": 0,
        "round": 1,
        "phase": "playing",
        "centre": ["7H", "KD"],
        "reserves": [5, 5],
        "flips": 0,
        "blocked": False,
        "winner": None,
        "players": [
            {"hand": ["2C", "AS", "8D", "5C", "QD"], "deck": 14, **player},
            {"hand": ["??"] * 5, "deck": 15, **player},
        ],
        "last": {"type": "play", "seat": 0, "card": "7H", "pile": 0},
    }
    told = second.until(seq=answer["seq"])
    assert (told["ack"], told["players"][0]["hand"]) == (None, ["??"] * 5)


def test_both_go_for_one_pile_and_exactly_one_wins(sites):
    first, second = Game(sites, ONE_PILE)
    ids = first.send(play("7H", 0)), second.send(play("7C", 0))
    answers = first.answer(ids[0]), second.answer(ids[1])
    assert sorted(answer.get("reason", "stood") for answer in answers) == ["does_not_fit", "stood"]
    # The loser has been shown why before being told no.
    assert first.state["centre"] == second.state["centre"] != ["8S", "4H"]


def test_two_moves_at_once_both_stand_if_both_fit(sites):
    first, second = Game(sites, OPENING)
    ids = first.send(play("AS")), second.send(play("7C"))
    assert (first.answer(ids[0])["type"], second.answer(ids[1])["type"]) == ("state", "state")
    first.until(centre=["7C", "AS"])


def test_two_flips_make_one(sites):
    sockets = Game(sites, BLOCKED).sockets
    ids = [socket.send(flip(0)) for socket in sockets]
    answers = [socket.answer(id_) for socket, id_ in zip(sockets, ids, strict=True)]
    assert sorted(answer.get("reason", "stood") for answer in answers) == ["stale", "stood"]
    assert [socket.state["flips"] for socket in sockets] == [1, 1]


def test_commands_sent_without_waiting_are_answered_in_order(sites):
    first, _ = Game(sites, ONE_PILE)
    ids = [first.send(command) for command in (play("7H", 0), play("QD", 0), "ready", play("6C", 0), play("5C", 0))]
    answers = [first.receive() for _ in ids]
    assert [answer.get("ack", answer.get("id")) for answer in answers] == ids
    assert first.state["centre"] == ["5C", "4H"]


def test_a_refused_flip_nudges_only_those_who_asked_for_signals(sites):
    game = Game(sites, OPENING)
    first = game.sockets[0]
    second = Person(sites[1]).sit(f"{game.path}?signals=1")
    assert first.ask(flip(0))["reason"] == "not_blocked"
    assert second.receive() == {"type": "nudge"}
    id_ = first.send("ping")
    assert first.receive() == {"type": "pong", "id": id_}


def test_a_whole_round_and_then_a_new_deal_by_consent(sites):
    game = Game(sites)
    first, second = game
    make_moves(game.sockets)
    assert first.state["phase"] == "finished"
    assert not any(first.state["players"][first.state["winner"]]["hand"])
    assert all("replay" not in state for state in first.states[:-1])
    wait_for(lambda: Person(sites[1]).get(first.state["replay"]).ok, "the replay")
    assert first.ask({"type": "new_deal", "round": 1})["round"] == 1
    assert second.ask({"type": "new_deal", "round": 1})["round"] == 2
    first.until(round=2, phase="waiting")


def test_the_two_saves_are_apart_and_come_back_paused(sites):
    person = Person(sites[0])
    local = person.sit("/local/")
    start(local)
    make_moves([local], 3)
    local.close()
    assert person.sit("/computer/").state["phase"] == "waiting"
    back = person.sit("/local/", sites[1]).state
    assert (back["phase"], back["centre"]) == ("paused", local.state["centre"])
    assert Person(sites[0]).sit("/local/").state["phase"] == "waiting"


def test_the_computer_plays_by_itself_and_leaves_the_flip(sites):
    socket = Person(sites[0]).sit("/computer/")
    assert socket.ask({"type": "level", "level": "hard"})["level"] == "hard"
    start(socket)
    while not any(state["last"].get("seat") == 1 for state in socket.states):
        if move := next_move(socket.state):
            socket.ask(move)
        elif socket.state["phase"] == "finished":
            socket.ask({"type": "new_deal", "round": socket.state["round"]})
            start(socket)
        else:
            socket.receive()
    assert {state["last"]["type"] for state in socket.states if state["last"].get("seat") == 1} == {"play"}


def test_the_countdown_runs_by_itself(keep):
    socket = Person(keep(Site(SPEED_COUNTDOWN_MS="300"))).sit("/local/")
    counting = socket.ask("ready")
    assert counting["phase"] == "countdown"
    assert 0 <= counting["starts_in_ms"] <= 300
    assert "starts_in_ms" not in socket.until(phase="playing")


def test_the_example_bot_joins_from_a_link_and_plays_a_round(site):
    command = [sys.executable, ROOT / "docs/bot.py", site.url + room_at(site, OPENING), "0.01"]
    with ThreadPoolExecutor() as pool:
        bots = pool.map(lambda _: subprocess.run(command, capture_output=True, text=True, timeout=60), range(2))
    assert sorted(bot.stdout for bot in bots) == ["I lost.\n", "I won.\n"]


def test_on_a_slow_link_the_computer_waits_longer_after_its_own_play(keep, site):
    person = Person(site)
    person.sit("/computer/").close()
    chain = position(("KC KD KH KS 2C", "7H 6C 5D 4H 3H"), "8S TD", reserves=("JC", "JD"))
    code = set_save(site, person.http.cookies["speed_key"], new_table(Mode.COMPUTER, chain, Level.HARD))
    socket = person.sit("/computer/", keep(PoorLink(site.port, round_trip=0.3)))
    socket.ask("ready")
    socket.until(lambda state: state["players"][1]["deck"] < chain.cards_left(1) - 6)
    [(state,)] = sql(site, "SELECT state FROM games_storedtable WHERE code = ?", code)
    _, first, second, *_ = record.steps(stored.load(state).record)
    # A lower bound, which no slow machine can break.
    assert second.at - first.at >= 450 + 300 - 30


def test_the_round_trip_is_measured_again_while_the_computer_plays(site):
    person, frames = Person(site), []
    person.sit("/computer/").close()
    set_save(site, person.http.cookies["speed_key"], new_table(Mode.COMPUTER, OPENING, Level.HARD))
    socket = person.sit("/computer/")
    process = socket.ws.process_event
    socket.ws.process_event = lambda frame: (frames.append(frame.opcode.name), process(frame))
    socket.ask("ready")
    socket.until(lambda state: state["last"]["type"] == "play")
    socket.ask("ping")  # The server's own ping follows the state, and so comes before this answer.
    assert "PING" in frames
