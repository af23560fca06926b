"""Devices and players against a plain model of who played what, under any order of events."""

from datetime import timedelta
from itertools import count

import pytest
from django.db import transaction
from hypothesis import HealthCheck
from hypothesis import settings as runs
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule, run_state_machine_as_test
from msgspec.structs import replace

from games.consumers.save_slots import save_slot
from games.devices import forgetting, linking
from games.engine.commands import Play
from games.engine.lifecycle import apply
from games.engine.table import Mode, Sitter
from games.housekeeping.cleanup import clean_up
from games.identity import players_of
from games.models import Best, Member, Party, Player, Replay, Room, SaveSlot, Seat, StoredTable, clock
from games.ordering import replays
from games.parties import members
from games.replays import history
from games.rooms.opening import open_room
from tests.positions import DEALER, LAST_TWO, playing

RUNS = runs(max_examples=25, stateful_step_count=20, suppress_health_check=[HealthCheck.too_slow])
DEVICES = ["a", "b", "c", "d"]
devices = st.sampled_from(DEVICES)


def finished(mode):
    table = playing(LAST_TWO, mode)
    for at, card in ((500, "7H"), (900, "6C")):
        table = apply(table, 0, Play(1, card, 0), at, DEALER)
    return table


def player(device):
    return players_of([device])[device]


class Someone:
    """A player, as the model knows them."""

    def __init__(self):
        self.rounds, self.in_party = set(), False


class Devices(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.start = transaction.savepoint()
        self.who = {device: Someone() for device in DEVICES}
        self.saved = set()  # the devices that have a save slot
        self.party = Party.objects.create(host="host").code
        self.numbers = count(1)
        self.open_room()

    def teardown(self):
        transaction.savepoint_rollback(self.start)

    def open_room(self):
        self.room = open_room().code
        self.seats = {}  # someone, by the seat's number
        self.sat_as = {}  # the id that the open table was given for that seat, which no link changes

    def devices_of(self, someone):
        return [device for device in DEVICES if self.who[device] is someone]

    def vacate(self, someone):
        self.seats = {number: each for number, each in self.seats.items() if each is not someone}

    @rule(joiner=devices, maker=devices)
    def link(self, joiner, maker):
        linking.accept(linking.offer(maker, ""), joiner)
        old, new = self.who[joiner], self.who[maker]
        if old is new:
            return
        new.rounds |= old.rounds
        new.in_party |= old.in_party
        if new in self.seats.values():
            self.vacate(old)
        self.seats = {number: new if each is old else each for number, each in self.seats.items()}
        self.who |= dict.fromkeys(self.devices_of(old), new)

    @rule(device=devices, asked_by=devices)
    def unlink(self, device, asked_by):
        allowed = self.who[device] is self.who[asked_by] and len(self.devices_of(self.who[device])) > 1
        assert bool(linking.unlink(device, asked_by)) == allowed
        if allowed:
            self.who[device] = Someone()

    @rule(device=devices)
    def forget(self, device):
        someone = self.who[device]
        assert forgetting.forget(device) == set(self.devices_of(someone))
        self.vacate(someone)
        self.saved -= set(self.devices_of(someone))
        self.who |= {each: Someone() for each in self.devices_of(someone)}
        if not Room.objects.filter(code=self.room).exists():
            assert not self.seats
            self.open_room()

    @rule(device=devices)
    def take_a_seat(self, device):
        free = [number for number in (0, 1) if number not in self.seats]
        if free and self.who[device] not in self.seats.values():
            Seat.objects.create(room_id=self.room, number=free[0], player=player(device))
            self.seats[free[0]], self.sat_as[free[0]] = self.who[device], player(device)

    @precondition(lambda self: self.seats)
    @rule()
    def finish_a_round_in_the_room(self):
        """The table still names whoever has sat at it, even if they have been linked or forgotten since."""
        sitters = tuple(Sitter("connection", self.sat_as.get(number, "")) for number in (0, 1))
        self.keep(self.room, replace(finished(Mode.ONLINE), sitters=sitters), self.seats.values())

    @rule(device=devices)
    def finish_a_round_alone(self, device):
        self.saved.add(device)
        self.keep(save_slot(device, "", Mode.COMPUTER).code, finished(Mode.COMPUTER), [self.who[device]])

    def keep(self, code, table, people):
        table = replace(table, round=next(self.numbers))
        replays.keep_rounds([(code, table)] * 2)
        for someone in people:
            someone.rounds.add(replays.replay_id(code, table))

    @rule(device=devices)
    def join_the_party(self, device):
        members.join(self.party, device, device)
        self.who[device].in_party = True

    @rule(room_is_old=st.booleans())
    def cleanup(self, room_is_old):
        if room_is_old:
            StoredTable.objects.filter(code=self.room).update(last_active=clock.now() - timedelta(days=8))
        StoredTable.objects.update(played=True)
        clean_up()
        if room_is_old:
            self.open_room()

    @invariant()
    def devices_share_a_player_just_when_they_are_linked(self):
        players = players_of(DEVICES)
        assert all((players[a] == players[b]) == (self.who[a] is self.who[b]) for a in DEVICES for b in DEVICES)

    @invariant()
    def every_round_is_listed_once_for_those_who_played_it_and_for_nobody_else(self):
        for someone, device in {self.who[device]: device for device in DEVICES}.items():
            listed, _ = history.rounds_of(player(device))
            assert sorted(each.replay.id for each in listed) == sorted(someone.rounds)
        owned = set().union(*(someone.rounds for someone in self.who.values()))
        assert set(Replay.objects.values_list("id", flat=True)) == owned

    @invariant()
    def each_player_has_their_one_seat_and_their_one_place(self):
        seats = dict(Seat.objects.filter(room=self.room).values_list("number", "player"))
        assert seats == {number: player(self.devices_of(someone)[0]) for number, someone in self.seats.items()}
        places = sorted(Member.objects.values_list("player", flat=True))
        assert places == sorted({player(device) for device in DEVICES if self.who[device].in_party})

    @invariant()
    def nothing_belongs_to_a_player_who_is_gone(self):
        living = set(players_of(DEVICES).values())
        assert set(Player.objects.values_list("id", flat=True)) <= living
        assert set(Best.objects.values_list("player", flat=True)) <= living
        assert {each for pair in Replay.objects.values_list("first_player", "second_player") for each in pair} <= {
            "",
            *living,
        }
        assert set(SaveSlot.objects.values_list("owner", flat=True)) == self.saved


@pytest.mark.slow
def test_devices_and_players_keep_to_the_model(db, settings):
    settings.SPEED_RATE_LIMITS = False
    run_state_machine_as_test(Devices, settings=RUNS)
