"""A party's rows, through its functions and with no server."""

import re
from datetime import timedelta

import pytest
from django.utils import timezone

from games.housekeeping.cleanup import clean_up
from games.identity import Identity
from games.limits import WRONG_CODES, OverLimit
from games.models import Connection, Member, Party, Room, StoredTable, Worker
from games.parties import join_codes, members, stages, state
from games.parties.board import Board
from games.parties.deleting import delete_parties
from games.parties.locking import Refused

pytestmark = pytest.mark.django_db


def party_of(*names):
    """Each member's player is their name."""
    party = Party(host="host")
    join_codes.save_with_code(party)
    for name in names:
        members.join(party.code, name, name)
    return party


def id_of(player):
    return Member.objects.get(player=player).id


def page(party, player):
    return "".join(Board(state.read(party.code)).page(player, "en").values())


def test_a_name_of_one_dash_is_under_the_hosts_control_like_any_other():
    party = party_of("—", "Bo", "Cy")
    members.expel(party.code, id_of("—"))
    assert "Undo" in page(party, "host")
    members.restore(party.code, id_of("—"))
    members.replace_name(party.code, id_of("—"))
    assert Member.objects.get(player="—", removed=False).name != "—"


def test_a_rude_name_can_be_removed_after_its_owner_has_left():
    party = party_of("Rude", "Bo", "Cy", "Di")
    stages.start(party.code)
    members.leave(party.code, "Rude")
    assert "Rude" in page(party, "host")
    assert 'aria-label="Remove Rude"' in page(party, "host")
    members.expel(party.code, id_of("Rude"))
    assert "Rude" not in str(Board(state.read(party.code)).screen("en"))
    members.restore(party.code, id_of("Rude"))
    assert "You have left" in page(party, "Rude")


def test_the_rows_of_undo_have_names_and_the_latest_removal_comes_first():
    party = party_of("Ann", "Bo", "Cy")
    for name in ("Bo", "Ann", "Cy"):
        members.expel(party.code, id_of(name))
    assert re.findall(r"<bdi>(\w+)</bdi>", page(party, "host")) == ["Cy", "Ann", "Bo"]


def test_a_pupil_corrects_their_own_name_unless_the_host_has_chosen_it():
    party = party_of("Anm", "Bo")
    members.correct_name(party.code, "Anm", "Ann")
    members.correct_name(party.code, "Bo", "ann")
    assert list(Member.objects.order_by("id").values_list("name", flat=True)) == ["Ann", "ann 2"]
    members.replace_name(party.code, id_of("Bo"))
    with pytest.raises(Refused):
        members.correct_name(party.code, "Bo", "Rude")


@pytest.mark.parametrize("has_played", [False, True])
def test_a_name_that_the_host_replaced_does_not_come_back_by_leaving_and_joining(has_played):
    party = party_of("Rude", "Bo", "Cy", "Di")
    if has_played:
        stages.start(party.code)
    members.replace_name(party.code, id_of("Rude"))
    for _ in range(2):
        members.leave(party.code, "Rude")
        offered = re.search(r'value="([^"]+)"\s+readonly', page(party, "Rude"))[1]
        members.join(party.code, "Rude", "Rude")
        assert Member.objects.get(player="Rude", removed=False).name == offered
    with pytest.raises(Refused):
        members.correct_name(party.code, "Rude", "Rude")


def test_the_next_pupil_at_a_shared_computer_does_not_inherit_the_last_ones_place():
    party = party_of("Ann", "Bo", "Cy", "Di")
    stages.start(party.code)
    first = id_of("Ann")
    members.leave(party.code, "Ann")
    members.join(party.code, "Ann", "ann")
    assert id_of("Ann") == first
    members.leave(party.code, "Ann")
    members.join(party.code, "Ann", "Eve")
    assert Member.objects.filter(player="Ann", name="Eve", late=True, removed=False).exists()
    assert Member.objects.get(id=first).name == "Ann"


def test_coming_and_going_cannot_fill_a_party(monkeypatch):
    monkeypatch.setattr(members, "MOST_ROWS", 4)
    party = party_of("Ann")
    for name in "abcdefgh":
        members.join(party.code, name, name)
        members.leave(party.code, name)
    assert party.members.count() <= 4


def test_starting_and_ending_over_and_over_leaves_no_rooms_behind():
    party = party_of(*"abcdef")
    for _ in range(5):
        stages.start(party.code)
        stages.start(party.code)
        stages.end(party.code)
    assert (Room.objects.count(), StoredTable.objects.count()) == (3, 3)
    delete_parties(Party.objects.all())
    assert not StoredTable.objects.exists()


def test_starts_are_limited(settings, client, monkeypatch):
    settings.SPEED_RATE_LIMITS = True
    monkeypatch.setattr("games.parties.actions.notify_from_view", lambda group: None)
    client.get("/join/")
    path = client.post("/parties/").headers["Location"]
    party = Party.objects.get()
    Member.objects.bulk_create(Member(party=party, player=str(number), name=str(number)) for number in range(64))
    assert [client.post(f"{path}start/").status_code for _ in range(11)] == [302] * 10 + [429]


def test_a_party_of_sixty_four_is_dealt_with_about_one_query_for_each_room(django_assert_max_num_queries):
    party = party_of()
    Member.objects.bulk_create(
        Member(party=party, player=str(number), name=str(number), seen_at=timezone.now()) for number in range(64)
    )
    with django_assert_max_num_queries(32 + 20):
        stages.start(party.code)
    assert [room.seats.count() for room in party.rooms.all()] == [2] * 32


def visitor(name):
    return Identity(device=name, player=name)


def guess_until_refused(visitors, address):
    wrong = 0
    with pytest.raises(OverLimit):  # noqa: PT012
        for each in visitors:
            join_codes.find(["000000"], each, address)
            wrong += 1
    return wrong


@pytest.mark.parametrize("guesser", [None, visitor("guesser")])
def test_one_clients_wrong_codes_leave_the_class_its_share(settings, guesser):
    settings.SPEED_RATE_LIMITS = True
    party = party_of()
    assert guess_until_refused([guesser] * 1000, "school") == 10
    assert join_codes.find(["000001", party.join_code], visitor("pupil"), "school") == party


def test_an_address_over_its_limit_reaches_only_the_parties_whose_people_are_there(settings):
    settings.SPEED_RATE_LIMITS = True
    here, elsewhere = party_of(), party_of()
    worker = Worker.objects.create(id="worker")
    for party, address in ((here, "school"), (elsewhere, "another school")):
        Connection.objects.create(id=address, worker=worker, party=party, player="host", address=address)
    assert guess_until_refused((visitor(str(number)) for number in range(5000)), "school") == WRONG_CODES.address.most
    assert join_codes.find([here.join_code], visitor("pupil"), "school") == here
    with pytest.raises(OverLimit):
        join_codes.find([elsewhere.join_code], visitor("pupil"), "school")


def test_an_idle_party_goes_with_its_names_and_is_in_the_admin_panel(admin_client):
    party = party_of("<b>Name")
    assert "&lt;b&gt;Name" in admin_client.get(f"/admin/games/party/{party.code}/change/").text
    assert party.code in admin_client.get("/admin/games/party/", {"q": party.join_code}).text
    assert clean_up()["party"] == 0
    Party.objects.update(last_active=timezone.now() - timedelta(days=7, minutes=1))
    assert clean_up()["party"] == 1
    assert not Member.objects.exists()


def test_no_age_that_an_operator_names_deletes_a_party_or_its_matches_while_someone_is_there():
    party, worker = party_of(*"abcd"), Worker.objects.create(id="worker")
    stages.start(party.code)
    Connection.objects.create(id="socket", worker=worker, party=party, player="a")
    deleted = clean_up(room_days=0)
    assert (deleted["party"], deleted["room"], Room.objects.count()) == (0, 0, 2)
    Party.objects.update(last_active=timezone.now() - timedelta(days=8))
    assert clean_up()["party"] == 1
