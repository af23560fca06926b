from games.codes import digest
from games.engine import record
from games.engine.commands import Play
from games.engine.lifecycle import apply
from games.models import Replay
from games.ordering import replays
from games.replays import coach, history
from games.replays.coach import Figures, Moment
from tests.positions import DEALER, playing, position

START = position(("7H 6C 5D 9H --", "7C QD -- -- --"), "8S KD")


def played(*moves):
    table = playing(START)
    for at, seat, card, pile in moves:
        table = apply(table, seat, Play(1, card, pile), at, DEALER)
    return table


# Seat 0 plays its nine where it had a run of three, and seat 1 is slow to see its queen.
SLOW = played((400, 0, "9H", 0), (3000, 1, "QD", 1))
# Seat 1 takes the pile that seat 0's seven and nine both needed.
RACE = played((300, 1, "7C", 0), (800, 0, "6C", 0), (1000, 0, "5D", 0), (2000, 1, "QD", 1))


def replay_of(code, table):
    replays.keep([replays.row(code, table)])
    return Replay.objects.get(id=replays.replay_id(code, table))


def steps(table):
    return list(record.steps(table.record))


def test_reaction_runs_from_a_card_becoming_playable():
    assert coach.figures(steps(RACE), 0) == Figures(False, 2000, reaction_ms=350, longest_chain=2, lost_races=1)
    assert coach.figures(steps(RACE), 1) == Figures(True, 2000, reaction_ms=1150, longest_chain=1, lost_races=0)


def test_a_player_who_laid_nothing_has_no_reaction_time():
    assert coach.figures(steps(played((5, 1, "QD", 1))), 0).reaction_ms is None


def test_a_missed_chain_is_a_moment():
    assert Moment(800, 0, "9H", chain=("7H", "6C", "5D")) in coach.moments(steps(SLOW), 0)


def test_a_card_left_waiting_is_a_moment():
    assert coach.moments(steps(RACE), 1) == [Moment(700, 1, "QD", waited_ms=1700)]


def test_a_replay_is_shared_without_its_room_or_its_players(client, db):
    replay = replay_of("theroomscodehere", RACE)
    text = client.get(replay.get_absolute_url()).text
    assert "winner: Player 2" in text
    assert "0.35 s" in text
    assert "theroomscodehere" not in text
    assert "browser 0" not in text
    assert client.get("/replay/aaaaaaaaaaaaaaaa/").status_code == 404


def test_a_browser_sees_its_own_rounds_from_its_own_seat(client, db):
    client.cookies["speed_key"] = "k" * 20
    for code, side, mode in (("a", "first", "online"), ("b", "second", "online"), ("c", "first", "local")):
        replay = replay_of(code, RACE)
        replay.mode = mode
        setattr(replay, f"{side}_browser", digest("k" * 20))
        replay.save()
    replay_of("someone else's", RACE)
    rounds = history.rounds_of(digest("k" * 20))
    assert [each.mine.won for each in rounds] == [False, True, False]
    assert rounds == history.rounds_of(digest("k" * 20))
    assert history.bests(rounds) == (rounds[1], rounds[2], rounds[2])
    assert "<polyline" in client.get("/rounds/").text
