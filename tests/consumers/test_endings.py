"""Strangers: pushed waiting, clocks and resigning, and what a table says of a pause."""

import pytest

from games.limits import MESSAGE_BYTES
from tests.clients import Game, Person, make_moves, start
from tests.harness.link import PoorLink
from tests.harness.servers import Redis, Site


def seek(person, via=None):
    socket = person.connect("/stranger/", via)
    socket.news = socket.receive()
    return socket


def room_of(socket):
    while socket.news["type"] != "paired":
        socket.news = socket.receive()
    return socket.news["room"]


def strangers(sites):
    game = Game.__new__(Game)
    game.people = [Person(site) for site in sites]
    [game.path] = {room_of(socket) for socket in [seek(person) for person in game.people]}
    game.sockets = [person.sit(game.path) for person in game.people]
    return game


@pytest.fixture(scope="module", params=["embedded", "hosted"])
def hasty(request, postgres):
    settings = {"SPEED_PATIENCE_MS": "2500"}
    if request.param == "embedded":
        with Site(**settings) as site:
            yield site, site
    else:
        with Redis() as redis:
            settings |= {"DATABASE_URL": postgres.migrated_database(), "REDIS_URL": redis.url}
            with Site(**settings) as first, Site(**settings) as second:
                yield first, second


def test_a_round_that_nobody_starts_is_called_off(hasty):
    first, _ = strangers(hasty)
    assert first.ask("ready")["clocks"][0] is None
    state = first.until(phase="finished")
    assert (state["ended"], state["winner"], state["strict"]) == ("called_off", None, True)


def test_whoever_leaves_forfeits_and_the_replay_says_so(hasty):
    game = strangers(hasty)
    start(*game.sockets)
    make_moves(game.sockets, 8)
    game.sockets[1].close()
    assert game.sockets[0].until(phase="paused")["paused_by"] == {"seat": 1, "why": "left"}
    state = game.sockets[0].until(phase="finished")
    assert (state["ended"], state["winner"]) == ("forfeit", 0)
    assert "Your opponent ran out of time." in game.people[0].get(state["replay"]).text


@pytest.mark.slow
def test_a_killed_server_costs_nobody_their_round(hasty):
    game = strangers(hasty)
    start(*game.sockets)
    make_moves(game.sockets, 8)
    hasty[0].kill()
    if hasty[1] is hasty[0]:
        hasty[0].start()
    state = game.rejoin(0, hasty[1]).state
    assert (state["phase"], state["paused_by"]) == ("paused", {"seat": None, "why": "restart"})
    assert min(left for left in state["clocks"] if left is not None) > 1500
    if hasty[1] is not hasty[0]:
        hasty[0].start()


def test_a_seat_between_strangers_is_not_open_after_its_holder_is_forgotten(sites):
    game = strangers(sites)
    game.sockets[1].close()
    assert game.people[1].post("/forget/").status_code == 204
    state = Person(sites[0]).sit(game.path).state
    assert (state["seat"], state.get("guest")) == (None, None)


def test_a_message_from_the_server_may_be_longer_than_any_command(site):
    host = Person(site)
    party = host.post("/parties/").headers["Location"]
    for number in range(12):
        Person(site).post(f"{party}join/", name=f"Pupil {number}")
    assert len(host.connect(f"{party}?language=en&html=page").ws.recv(20)) > MESSAGE_BYTES


def test_resigning_ends_the_round_for_both(sites):
    first, second = Game(sites)
    assert first.ask({"type": "resign", "round": 1})["winner"] == 1
    assert second.until(phase="finished")["ended"] == "resign"
    assert second.ask({"type": "resign", "round": 1})["reason"] == "not_playing"
    assert second.ask({"type": "strict", "on": True})["strict"]


def test_a_pause_says_whose_it_is_and_why(keep, sites):
    link = keep(PoorLink(sites[0].port))
    game = Game(sites, vias=(link, None))
    for cause, why in (
        (lambda: game.sockets[0].ask({"type": "pause", "why": "hidden"}), "hidden"),
        (link.cut, "dropped"),
        (lambda: game.rejoin(0, sites[1]), "moved"),
    ):
        cause()
        assert game.sockets[1].until(phase="paused")["paused_by"] == {"seat": 0, "why": why}
        assert game.rejoin(0, link).state["paused_by"]["why"] == why
        start(*game.sockets)
        if why == "dropped":
            start(game.rejoin(0), game.sockets[1])


def test_reactions_and_delays_reach_only_those_who_asked_and_are_bounded(sites):
    game = Game(sites)
    first, listening = game.sockets[0], game.people[1].sit(f"{game.path}?signals=1")
    answers = [first.ask({"type": "react", "reaction": "nice"}).get("reason") for _ in range(5)]
    assert answers == [None] * 3 + ["slow_down"] * 2
    assert first.ask({"type": "react", "reaction": "<b>"})["reason"] == "bad_message"
    heard = {}
    while not {"reaction", "delay"} <= heard.keys():
        if (message := listening.receive()).get("seat") == 0:
            heard[message["type"]] = message
    assert heard["reaction"] == {"type": "reaction", "seat": 0, "reaction": "nice"}


def test_a_host_who_is_elsewhere_is_told_that_the_friend_has_come(sites):
    host = Person(sites[0])
    path, waiting = host.open_room(), host.connect("/friends/?language=en")
    assert "Your friend is here!" not in waiting.ws.recv(20)
    Person(sites[1]).sit(path)
    while "Your friend is here!" not in waiting.ws.recv(20):
        pass
