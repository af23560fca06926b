import json
import re
from datetime import timedelta
from itertools import count

import pytest
from django.db import connection
from django.test import Client
from django.utils import timezone
from django.utils.html import strip_tags
from msgspec.structs import replace

from games.codes import digest
from games.deals import dealer_for, fresh_table, today
from games.engine import stored
from games.engine.commands import Flip, Level, Play, Resign, SetLevel
from games.engine.computer import easy
from games.engine.head_start import HeadStart, given
from games.engine.lifecycle import Dealer, apply
from games.engine.table import Mode, Opponent, Phase
from games.engine.terms import Terms, between_strangers, in_a_party
from games.engine.view import computer_view
from games.housekeeping.cleanup import clean_up
from games.models import Best, DailyFinish, Party, PastMatch, Player, Replay, Room, SaveSlot
from games.ordering import replays
from games.replays import history, ownership, progress
from games.rooms.opening import open_room
from tests.positions import DEALER, OPENING, playing, position

pytestmark = pytest.mark.django_db

KEY = "k" * 20
ME = digest(KEY)
START = position(("7H 6C 5D 9H --", "7C QD -- -- --"), "8S KD")
RACE = playing(START)
for at, seat, card, pile in ((300, 1, "7C", 0), (800, 0, "6C", 0), (1000, 0, "5D", 0), (2000, 1, "QD", 1)):
    RACE = apply(RACE, seat, Play(1, card, pile), at, DEALER)
WIN = apply(
    playing(position(("7H -- -- -- --", "7C QD -- -- --"), "8S KD"), Mode.COMPUTER), 0, Play(1, "7H", 0), 1400, DEALER
)


@pytest.fixture
def me(client):
    client.cookies["speed_key"] = KEY
    return client


def words(response):
    return " ".join(strip_tags(response.text).split())


def kept(code, table, **fields):
    replays.replay_of(code, table).save()
    found = Replay.objects.filter(id=replays.replay_id(code, table))
    found.update(**fields)
    return found.get()


def test_a_replay_is_shared_without_its_room_or_its_players(me):
    room = open_room("browser 0", ME)
    text = me.get(kept(room.code, RACE).get_absolute_url()).text
    assert all(fact in text for fact in ("Winner: Player 2", "0.35 s", "Player 1 lost. Player 1 had 2 cards left."))
    assert not re.search(f"{room.code}|browser 0", text)
    Replay.objects.update(second_player=ME)
    assert room.get_absolute_url() in me.get("/rounds/").text
    assert me.get("/replay/aaaaaaaaaaaaaaaa/").status_code == 404


@pytest.mark.parametrize(
    "link",
    [
        "/replay/{id}.",
        "/replay/{id}/%0A",
        "/replay/{id}thanks",
        "/replay/{id}/Look",
        "/replay/{id}/).",
        "/replay/{ID}/",
        "/replay/{id}",
        "/daily/.",
        "/ru/,",
    ],
)
def test_a_mangled_link_still_opens(client, link):
    replay = kept("room", RACE)
    assert client.get(link.format(id=replay.id, ID=replay.id.upper()), follow=True).status_code == 200


def test_figures_that_an_earlier_coach_stored_are_worked_out_again(me):
    kept("room", RACE, first_player=ME, figures=[[True, 1, 1, 99, 99]] * 2, ended="", winner=None, time_ms=0)
    [played], _ = history.rounds_of(ME)
    assert (played.won, played.reaction_ms, played.replay.time_ms) == (False, 350, 2000)


@pytest.mark.parametrize(
    ("link", "reaction_ms", "said"),
    [
        ({}, 500, None),
        ({"round_trips": (20, 0)}, 480, None),
        ({"round_trips": (300, 0)}, 200, "The network added 0.30"),
        ({"stalls": ((0, 300, 700),)}, 100, "The connection stalled for 0.4"),
    ],
)
def test_the_coach_leaves_out_what_the_link_added_and_says_so(me, link, reaction_ms, said):
    table = playing(position(("6C -- -- -- --", "7C QD -- -- --"), "8S KD"))
    table = apply(table, 1, Play(1, "7C", 0), 300, DEALER)
    table = apply(replace(table, **link), 0, Play(1, "6C", 0), 800, DEALER)
    page = me.get(kept("room", table, first_player=ME).get_absolute_url()).text
    assert history.rounds_of(ME)[0][0].reaction_ms == reaction_ms
    assert re.findall(r"The (?:network|connection) \D+[\d.]+", page) == ([said] if said else [])


def test_a_replay_that_was_stored_without_its_links_reads_as_before(me):
    replay = kept("room", replace(RACE, round_trips=(300, 0)), first_player=ME, notes=None)
    assert history.rounds_of(ME)[0][0].reaction_ms == 350
    assert "The network added" not in me.get(replay.get_absolute_url()).text


def test_the_history_and_the_replay_say_how_a_round_ended(me):
    replay = kept("room", apply(playing(START), 1, Resign(1), 900, DEALER), first_player=ME)
    assert "Won · With a friend Your friend resigned." in words(me.get("/rounds/"))
    assert "You won. Your friend resigned." in words(me.get(replay.get_absolute_url()))
    Replay.objects.update(first_player="friend", second_player=ME)
    assert "Lost · With a friend You resigned." in words(me.get("/rounds/"))


@pytest.mark.parametrize(
    ("terms", "kind"), [(between_strangers(30_000), "With a stranger"), (in_a_party(30_000, True), "In a party")]
)
def test_a_round_keeps_its_kind_after_its_room_has_gone(me, terms, kind):
    replay = kept("gone", replace(RACE, terms=terms), first_player=ME)
    assert f"Lost · {kind}" in words(me.get("/rounds/"))
    assert f"{kind} · Strict play" in words(me.get(replay.get_absolute_url()))


def test_a_friends_name_is_shown_to_their_friend_alone(me):
    Player.objects.create(id="friend", name="<Ann>")
    replay = kept("room", RACE, first_player=ME, second_player="friend")
    assert "Where <bdi>&lt;Ann&gt;</bdi> lost time" in me.get(replay.get_absolute_url()).text
    assert "Ann" not in Client().get(replay.get_absolute_url()).text


def test_a_partys_names_are_shown_to_its_members_alone(me):
    party = Party.objects.create(host="host")
    room = Room.objects.create(kind=Room.Kind.MATCH, party=party, state="")
    first, second = (party.members.create(player=player, name=name) for player, name in ((ME, "Ann"), ("b", "Bob")))
    PastMatch.objects.create(party=party, room=room, first=first, second=second)
    path = kept(room.code, replace(RACE, terms=in_a_party(30_000, True)), first_player=ME).get_absolute_url()
    assert "Winner: Bob" in words(me.get(path))
    party.members.filter(player=ME).update(removed=True)
    for visitor in (me, Client()):
        assert not re.search(f"Ann|Bob|{party.code}", visitor.get(path).text)


def test_a_round_between_two_devices_of_one_player_is_listed_once_and_counts_for_no_best(me):
    kept("other", replace(RACE, clock=9000), first_player="someone", second_player=ME)
    kept("own", RACE, first_player="phone", second_player=ME)
    progress.read_some()
    assert progress.fastest_wins(ME) == {"online": 2000}
    ownership.move("phone", ME)
    assert len(history.rounds_of(ME)[0]) == 2
    assert progress.fastest_wins(ME) == {"online": 9000}
    assert not Best.objects.exclude(player__in=(ME, "someone"))
    kept("later", RACE, first_player=ME, second_player=ME)
    assert (len(history.rounds_of(ME)[0]), progress.fastest_wins(ME)) == (3, {"online": 9000})


def test_a_best_says_whether_it_was_strict(me):
    kept("a", WIN, first_player=ME)
    assert "1.4 s Fastest win Not strict" in words(me.get("/rounds/"))
    kept("b", replace(WIN, clock=1300, terms=Terms(strict=True)), first_player=ME)
    assert "1.3 s Fastest win Strict play" in words(me.get("/rounds/"))


def test_a_round_with_a_head_start_is_told_truly_and_counts_for_no_best(me):
    table = playing(given(OPENING, HeadStart(0, 10)))
    for now in count(0, 500):
        if table.phase is Phase.FINISHED:
            break
        seat = now // 500 % 3 % 2 ^ 1  # The second seat acts twice as often.
        choice = easy(computer_view(table, seat))
        command = Flip(1, table.flips) if table.position.blocked else choice and Play(1, *choice)
        table = apply(table, seat, command, now, Dealer(tuple, 0)) if command else table
    left = table.position.cards_left(1)
    page = words(me.get(kept("room", table, first_player=ME).get_absolute_url()))
    assert f"Your friend had {left} cards left. The head start decided it" in page
    assert f"{30 - left} against 10" in page
    assert "Cards dealt, with the head start 10 30" in page
    assert not Best.objects.exists()


def test_a_replay_that_does_not_exist_writes_nothing(client, django_assert_max_num_queries):
    with django_assert_max_num_queries(3) as asked:
        assert client.get("/replay/aaaaaaaaaaaaaaaa/").status_code == 404
    assert all(query["sql"].startswith("SELECT") for query in asked)


@pytest.mark.parametrize("winner", [0, 1])
def test_a_shared_link_opens_on_the_sharers_side_and_tells_the_loser_whose_win_it_was(client, winner):
    players = {("first_player", "second_player")[seat]: digest(str(seat) * 20) for seat in (0, 1)}
    start = position(("7H -- -- -- --", "7C QD -- -- --")[:: -1 if winner else 1], "8S KD")
    replay = kept("room", apply(playing(start), winner, Play(1, "7H", 0), 900, DEALER), **players)
    client.cookies["speed_key"] = str(winner) * 20
    page = client.get(replay.get_absolute_url()).text
    assert "You won. Your friend had 2 cards left." in page
    link = re.search(r'readonly value="http://testserver([^"]+)"', page)[1]
    client.cookies["speed_key"] = str(1 - winner) * 20
    for address in (link, link.replace("/?", "?") + "."):
        page = client.get(address, follow=True)
        assert (page.context["below"], "Your friend won. You had 2 cards left." in page.text) == (winner, True)
    assert "You lost. You had 2 cards left." in client.get(replay.get_absolute_url()).text


def test_of_two_first_rounds_that_are_read_at_the_same_moment_the_better_best_stands():
    slow, quick = (kept(str(ms), replace(WIN, clock=ms), first_player=ME) for ms in (5000, 1500))

    def read_the_other_first(execute, statement, *rest):
        if "INTO" in statement and "games_best" in statement and slow.coached == 0:
            progress.read([slow])
        return execute(statement, *rest)

    with connection.execute_wrapper(read_the_other_first):
        progress.read([quick])
    assert (slow.coached > 0, progress.fastest_wins(ME)) == (True, {"easy": 1500})


def test_a_replay_of_a_later_release_is_left_for_it_to_read():
    kept("room", RACE, format=99, record="something new")
    progress.read(list(Replay.objects.all()))
    assert (progress.read_some(), Replay.objects.get().coached) == (0, 0)


def test_the_computer_is_not_coached(me):
    assert words(me.get(kept("slot", WIN).get_absolute_url())).count("lost time") == 1


def test_bests_are_for_each_level_from_whole_unpaused_rounds_and_outlive_their_replays(me):
    long_ago = {"first_player": ME, "finished_at": timezone.now() - timedelta(days=91)}
    kept("a", WIN, **long_ago)
    kept("b", replace(WIN, easiest=Opponent(Level.HARD), clock=1500), **long_ago)
    kept("c", replace(WIN, level=Level.HARD, clock=1300), **long_ago)
    kept("d", replace(WIN, clock=100, pauses=1), **long_ago)
    assert clean_up()["replay"] == 4
    assert progress.fastest_wins(ME) == {"easy": 1300, "hard": 1500}
    assert "1.3 s" in me.get("/rounds/").text


def test_the_history_is_paged_and_a_page_reads_only_its_own_rounds(me):
    for number in range(70):
        kept(str(number), RACE, **{("first_player", "second_player")[number % 2]: ME}, finished_at="2030-01-01T00:00Z")
    seen, path = [], ""
    for size in (30, 30, 10):
        page = me.get(f"/rounds/{path}")
        assert len(page.context["rounds"]) == size
        seen += [each.replay.id for each in page.context["rounds"]]
        assert progress.unread().count() == 70 - len(set(seen))
        path = f"?before={page.context['older']}"
    assert path == "?before="


def test_a_deal_is_played_from_either_side_and_from_any_moment(client):
    path = kept("room", RACE).get_absolute_url() + "play/"
    whole, later = (
        json.loads(client.get(path + query).context["challenge"]) for query in ("?from=99", "?seat=1&from=2")
    )
    assert (whole["record"].split()[0], whole["result"], whole["time_ms"]) == ("7H6C5D9H--", "lost", 2000)
    assert (later["record"].split()[0], later["result"], later["time_ms"]) == ("--QD------", "won", 1200)
    assert later["link"].endswith(path.removesuffix("play/") + "?seat=1&step=2")


def test_a_retry_knows_that_the_level_changed_in_its_round(client):
    table = playing(position(("7H -- -- -- --", "7C QD -- -- --"), "8S KD"), Mode.COMPUTER)
    table = apply(apply(table, 0, SetLevel(Level.GENTLE), 100, DEALER), 0, Play(1, "7H", 0), 900, DEALER)
    for code, ended, expected in (("a", table, ("gentle", True)), ("b", WIN, ("easy", False))):
        retry = json.loads(client.get(kept(code, ended).get_absolute_url() + "play/").context["challenge"])
        assert (retry["level"], retry["level_changed"]) == expected


def test_todays_deal_is_kept_from_whoever_has_yet_to_finish_it(me):
    path = kept("theirs", WIN, day=today()).get_absolute_url()
    assert not re.search(r"data-frames|data-marks|\b[A2-9TJQK][CDHS]\b|[♣♦♥♠]", me.get(path).text)
    assert me.get(path + "play/?from=0")["Location"] == "/daily/"
    kept("mine", WIN, day=today(), first_player=ME)
    assert "data-frames" in me.get(path).text


def days_ago(days):
    return (timezone.now() - timedelta(days=days)).date().isoformat()


def test_a_streak_is_of_days_in_a_row(me):
    DailyFinish.objects.bulk_create(DailyFinish(player=ME, day=days_ago(days)) for days in (2, 3, 5))
    assert me.get("/daily/").context["streak"] == 0
    kept("slot", WIN, day=days_ago(1), first_player=ME)
    assert me.get("/daily/").context["streak"] == 3


@pytest.mark.parametrize(("phase", "days"), [(Phase.PAUSED, 1), (Phase.FINISHED, 0), (Phase.WAITING, 0)])
def test_a_deal_begun_before_midnight_is_finished_after_it(me, phase, days):
    state = stored.dump(replace(fresh_table(Mode.COMPUTER, days_ago(1)), phase=phase))
    SaveSlot.objects.create(owner=ME, mode="computer", day=days_ago(1), state=state)
    assert f"/ws/daily/{days_ago(days)}/" in me.get("/daily/").text


def test_the_same_play_of_a_daily_deal_meets_the_same_refill():
    cards = START.decks[0] + START.centre[0]
    assert dealer_for("2030-01-01").shuffle(cards) == dealer_for("2030-01-01").shuffle(cards) != cards
    assert dealer_for("2030-01-01").shuffle(cards) != dealer_for("2030-01-02").shuffle(cards)
