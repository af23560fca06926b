from tests.clients import Person, room_by_command
from tests.positions import OPENING


def test_the_command_opens_a_room_at_a_position_with_both_seats_free(site):
    path = room_by_command(site, OPENING)
    states = [Person(site).sit(path).state for _ in range(2)]
    assert [state["seat"] for state in states] == [0, 1]
    assert [state["players"][state["seat"]]["hand"] for state in states] == [list(hand) for hand in OPENING.hands]
    assert states[0]["centre"] == list(OPENING.tops)
