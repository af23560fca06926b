"""Each state of a friend's room, for each person who can look: what they are told is true, and the next step works."""

from itertools import product

import pytest

from tests.clients import Person, start
from tests.harness.servers import wait_for

from .notices import Notices, pressed, standing, words

PHASES = ["waiting", "paused", "finished"]
HOLDERS = ["here", "away", "left"]


class RoomIn:
    def __init__(self, site, phase, holders):
        self.people = [Person(site), Person(site)]
        self.path = self.people[0].open_room()
        self.sockets = [person.sit(self.path) for person in self.people]
        if phase != "waiting":
            start(*self.sockets)
            self.sockets[0].ask("pause" if phase == "paused" else {"type": "resign", "round": 1})
        self.visitor = Person(site)
        self.watching = self.visitor.sit(f"{self.path}?watch=1")
        for person, socket, holder in zip(self.people, self.sockets, holders, strict=True):
            if holder != "here":
                socket.close()
            if holder == "left":
                person.post(f"{self.path}leave/")
        wanted = [(holder == "here", holder == "left") for holder in holders]
        self.watching.until(lambda state: [(p["connected"], "vacant" in p) for p in state["players"]] == wanted)


@pytest.mark.parametrize(("phase", "maker", "guest"), list(product(PHASES, HOLDERS, HOLDERS)))
def test_everyone_is_told_the_truth_and_a_visitor_has_a_way_to_a_seat(site, phase, maker, guest):
    holders = maker, guest
    room = RoomIn(site, phase, holders)
    first_pages = [Notices(person) for person in room.people]

    of_the_friend = {
        "here": "Your friend is there now",
        "away": "Your friend is not there",
        "left": "Your friend has left",
    }
    for seat, page in enumerate(first_pages):
        seated, friend = holders[seat] != "left", holders[1 - seat]
        page.until("way-back", of_the_friend[friend] if seated else "")
        page.until("friend-call", "Your friend is here!" if seated and friend == "here" else "")
        assert room.people[seat].get(room.path).headers["Speed-Watch"] == ("" if seated else "left")

    answer = words(pressed(room.visitor, f"{room.path}ask/").text)
    if holders == ("here", "here"):
        assert "keeps the seat" in answer
        assert room.visitor.sit(room.path).state["seat"] is None
        return
    if "left" in holders:
        assert "A seat has come free" in answer
        seat = holders.index("left")
    else:
        if "here" not in holders:
            assert "Neither player is here" in answer
            for page in first_pages:
                assert room.path in page.until("friend-call", "Someone is in your room")
            room.sockets[0] = room.people[0].sit(room.path)
        wait_for(lambda: "at the table will decide" in standing(room.visitor, room.path), "someone to decide")
        seat = 0 if guest == "here" else 1
        decider = room.people[1 - seat]
        notices = Notices(decider, room.path)
        decider.post(notices.request(), grant="1")
        notices.until("seat-call", "")
        assert standing(room.visitor, room.path) == "granted"
        assert room.people[seat].get(room.path).headers["Speed-Watch"] == "given"
        first_pages[seat].until("way-back", "")
    state = room.visitor.sit(room.path).state
    assert (state["seat"], state["phase"]) == (seat, phase)
    assert ("newcomer" in state["players"][seat]) == (phase != "waiting")
