import re

import pytest
from playwright.sync_api import expect

from games.engine.table import Mode
from tests.harness.servers import wait_for
from tests.positions import BLOCKED, OPENING, TWO_SEVENS, play, position

from .screen import DESKTOP, against_socket, middle


@pytest.fixture
def local(visit):
    return lambda start, **options: visit("/local/", **options).lay_out(start).ready().phase("playing").still()


class Fingers:
    def __init__(self, screen):
        self.session, self.down = screen.page.context.new_cdp_session(screen.page), {}

    def send(self, kind, points):
        points = [{"id": finger, "x": x, "y": y} for finger, (x, y) in points.items()]
        self.session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    def put(self, finger, point):
        kind = "touchMove" if finger in self.down else "touchStart"
        self.down[finger] = point
        self.send(kind, self.down)

    def lift(self, finger):
        self.send("touchEnd", {finger: self.down.pop(finger)})

    def cancel(self):
        self.down.clear()
        self.send("touchCancel", {})


def press(screen, code, key, **more):
    session = screen.page.context.new_cdp_session(screen.page)
    session.send("Input.dispatchKeyEvent", {"type": "keyDown", "code": code, "key": key, **more})


@pytest.mark.parametrize("visit", ["chromium", "firefox"], indirect=True)
def test_a_drag_plays_on_the_chosen_pile_or_not_at_all(local):
    screen = local(TWO_SEVENS, size=DESKTOP)
    for card, to in (("9D", middle(screen.pile(1))), ("7H", (30, 300))):
        screen.drag(card, to)
        screen.page.mouse.up()
        assert screen.still().look()["centre"] == ["8S", "6D"]
    x, y = middle(screen.pile(1))
    screen.drag("7H", (x + screen.pile(1).bounding_box()["width"] * 0.8, y + 60))
    screen.page.mouse.up()
    screen.centre("8S 7H")


def test_a_mouse_that_was_released_outside_the_window_lets_go_of_its_card(local):
    screen = local(OPENING, size=DESKTOP)
    home = screen.card("7H").bounding_box()
    screen.drag("7H", (5, 300))
    move = {"type": "mouseMoved", "x": 300, "y": 300, "buttons": 0}
    screen.page.context.new_cdp_session(screen.page).send("Input.dispatchMouseEvent", move)
    wait_for(lambda: screen.card("7H").bounding_box() == home, "the card to go home")


def test_two_players_drag_at_once(local):
    screen = local(TWO_SEVENS, size=(768, 1024), has_touch=True, is_mobile=True)
    fingers = Fingers(screen)
    fingers.put(0, middle(screen.card("7H")))
    fingers.put(1, middle(screen.card("7C")))
    fingers.put(0, middle(screen.pile(1)))
    fingers.put(1, middle(screen.pile(0)))
    expect(screen.page.locator(".pile.target")).to_have_count(2)
    fingers.lift(0)
    screen.centre("8S 7H")
    fingers.lift(1)
    screen.centre("7C 7H")


def test_both_ready_buttons_can_be_touched_at_once(visit):
    screen = visit("/local/", has_touch=True, is_mobile=True).phase("waiting")
    fingers = Fingers(screen)
    for finger, point in enumerate([middle(button) for button in screen.button("Ready").all()]):
        fingers.put(finger, point)
    fingers.lift(0)
    fingers.lift(1)
    screen.phase("playing")


def test_a_sloppy_tap_is_a_tap_and_a_cancelled_touch_returns_the_card(local):
    screen = local(OPENING, has_touch=True, is_mobile=True)
    fingers, home = Fingers(screen), screen.card("AS").bounding_box()
    fingers.put(0, middle(screen.card("AS")))
    fingers.put(0, middle(screen.pile(1)))
    fingers.cancel()
    assert screen.still().card("AS").bounding_box() == home
    x, y = middle(screen.card("7H"))
    fingers.put(0, (x, y))
    fingers.put(0, (x + 12, y - 14))
    fingers.lift(0)
    screen.centre("7H KD")


def test_a_short_drag_that_misses_the_piles_is_a_tap_but_one_that_came_back_is_not(local):
    screen = local(OPENING)
    x, y = middle(screen.card("7H"))
    screen.drag("7H", middle(screen.pile(1)))
    screen.page.mouse.move(x, y)
    screen.page.mouse.up()
    assert screen.still().look()["centre"] == ["8S", "KD"]
    screen.drag("7H", (x + 40, y + 10))
    screen.page.mouse.up()
    screen.centre("7H KD")


def test_turning_the_phone_in_mid_drag_sends_the_card_home(local):
    screen = local(OPENING)
    screen.drag("AS", middle(screen.pile(1)))
    screen.page.set_viewport_size({"width": 844, "height": 390})
    slot = screen.card("AS").locator("..")
    wait_for(lambda: middle(screen.card("AS")) == pytest.approx(middle(slot), abs=1), "the card to go home")
    screen.page.mouse.up()
    assert screen.still().look()["centre"] == ["8S", "KD"]


def set_clock(screen, ms):
    """The page's clock stands at that time, so that a repeat is quick however slow this machine is."""
    screen.page.evaluate("(ms) => { performance.now = () => ms; }", 1e6 + ms)


def test_with_steady_taps_a_touch_plays_where_it_began_and_a_repeat_is_ignored(visit):
    screen = visit("/local/").lay_out(position(("7H AS 2S 5C QD", "7C 2D 9H TC TD"), "8S KD", ("6H", "")))
    screen.choose("Steady taps")
    screen.ready().phase("playing").still()
    set_clock(screen, 0)
    screen.drag("7H", middle(screen.pile(1)))
    screen.page.mouse.up()
    expect(screen.card("6H")).to_be_visible()
    set_clock(screen, 500)
    screen.tap("6H")
    screen.page.keyboard.press("a")
    assert screen.still().look()["centre"] == ["7H", "KD"]
    set_clock(screen, 1000)
    screen.tap("6H")
    screen.centre("6H KD")


def test_with_steady_taps_a_second_touch_does_not_undo_a_control(visit):
    screen = visit("/local/", has_touch=True, is_mobile=True).phase("waiting")
    screen.button("Menu").click()
    switch = screen.page.get_by_label("Steady taps", exact=True)

    def touch_twice(control, at):
        control.scroll_into_view_if_needed()
        place = middle(control)
        for ms in (at, at + 300):
            set_clock(screen, ms)
            screen.page.touchscreen.tap(*place)

    touch_twice(switch, 0)
    expect(switch).to_be_checked()
    touch_twice(screen.button("Close"), 1000)
    expect(screen.page.get_by_role("dialog")).to_be_hidden()
    touch_twice(screen.button("Head start"), 2000)
    expect(screen.button("Head start")).to_have_attribute("aria-pressed", "true")
    touch_twice(screen.button("Menu"), 3000)
    touch_twice(switch, 4000)
    expect(switch).not_to_be_checked()


@pytest.mark.parametrize("by", ["tap", "arrow", "enter"])
def test_with_steady_taps_a_card_that_fits_both_piles_waits_for_one(visit, by):
    screen = visit("/local/").lay_out(TWO_SEVENS)
    screen.choose("Steady taps")
    screen.ready().phase("playing").still()
    if by == "tap":
        screen.tap("7H")
    else:
        screen.page.keyboard.press("a")
    expect(screen.page.locator(".pile.choice")).to_have_count(2)
    assert screen.look()["centre"] == ["8S", "6D"]
    if by == "tap":
        screen.page.mouse.click(*screen.middle_of_pile(1))
    elif by == "arrow":
        screen.page.keyboard.press("ArrowRight")
    else:
        screen.card("6D").press("Enter")
    screen.centre("8S 7H")
    expect(screen.page.locator(".choice, .chosen")).to_have_count(0)


def test_the_table_does_not_scroll_during_a_round(local):
    screen = local(OPENING, has_touch=True, is_mobile=True)
    fingers = Fingers(screen)

    def swipe():
        for y in range(330, 150, -30):
            fingers.put(0, (200, y))
        fingers.lift(0)

    screen.page.evaluate("document.body.style.height = '200vh'")
    swipe()
    assert screen.page.evaluate("scrollY") == 0


def test_the_top_hand_can_be_turned_and_still_plays(local):
    screen = local(OPENING, size=DESKTOP)
    screen.button("Turn").click()
    expect(screen.page.locator(".say .mirror")).to_have_css("transform", "matrix(-1, 0, 0, -1, 0, 0)")
    assert middle(screen.card("7C"))[0] > middle(screen.card("TD"))[0]
    screen.drag("7C", middle(screen.pile(0)))
    screen.page.mouse.up()
    screen.centre("7C KD")


def test_every_key_plays_its_slot(local):
    screen = local(position(("AC 2C 5C 6C 7C", "KD QD TD 9D 8D"), "KH AH", draws=("2D", "")))
    steps = [("a", "AC AH"), ("s", "2C AH"), ("q", "2C KD"), ("w", "2C QD")]
    for key, centre in steps:
        screen.page.keyboard.press(key)
        screen.centre(centre)
    for key in ("d", "f", "g", "3", "4", "5", "e", "r", "t"):
        screen.page.keyboard.press(key)
        hand, slot = ("top", "qwert".index(key)) if key in "ert" else ("bottom", "dfg345".index(key) % 3 + 2)
        expect(screen.page.locator(f"[data-hand={hand}] .slot").nth(slot)).to_have_attribute(
            "data-cue", re.compile("misfit|beaten")
        )


def test_keys_go_by_position_and_shift_chooses_the_right_pile(local):
    screen = local(TWO_SEVENS, size=DESKTOP)
    expect(screen.page.locator("[data-hand=top] kbd").first).to_be_visible()
    for modifiers in (1, 2, 4):
        press(screen, "KeyA", "a", modifiers=modifiers)
    press(screen, "ShiftLeft", "Shift", modifiers=8)
    press(screen, "KeyA", "Ф", modifiers=8)
    screen.centre("8S 7H")
    # Player 1's Shift is not Player 2's.
    press(screen, "KeyQ", "Й", modifiers=8)
    screen.centre("7C 7H")


def test_a_double_tap_or_a_held_key_does_not_play_the_replacement(visit, site):
    screen, other = against_socket(visit, site, position(("7H AS 2S 5C QD", "7C 2D 9H TC TD"), "8S KD", ("6H", "")))
    # The page's clock stands still, so that both taps fall together however slow this machine is.
    screen.page.evaluate("() => { const now = performance.now(); performance.now = () => now; }")
    screen.tap("7H")
    expect(screen.card("6H")).to_be_visible()
    screen.tap("6H")
    screen.page.evaluate(
        "delete performance.now; { const now = performance.now() + 1e4; performance.now = () => now; }"
    )
    press(screen, "KeyA", "a", autoRepeat=True)
    screen.page.keyboard.press("s")
    assert other.until(lambda state: state["centre"][1] == "AS")["centre"][0] == "7H"
    screen.page.keyboard.press("a")
    other.until(centre=["6H", "AS"])


def test_space_flips_without_pressing_the_focused_button_and_escape_pauses(local):
    screen = local(BLOCKED, size=DESKTOP)
    expect(screen.status).to_contain_text("Flip the centre cards")
    screen.button("Pause").focus()
    screen.page.keyboard.press("Space")
    screen.centre("4C 4D")
    screen.button("Flip centre cards").click()
    screen.centre("8C KS")
    assert screen.page.evaluate("scrollY") == 0
    screen.page.keyboard.press("Escape")
    expect(screen.phase("paused").page.locator(".card")).to_have_count(0)


def test_keys_in_a_dialog_are_left_alone(visit, site):
    screen, other = against_socket(visit, site, OPENING)
    screen.button("Menu").click()
    screen.page.keyboard.press("a")
    screen.page.keyboard.press("Escape")
    screen.page.keyboard.press("s")
    assert other.until(lambda state: state["centre"][1] == "AS")["centre"][0] == "8S"


def test_tab_and_enter_are_enough(visit):
    screen = visit(size=DESKTOP).lay_out(OPENING, Mode.COMPUTER)
    screen.page.keyboard.press("Enter")
    screen.phase("playing")
    screen.page.get_by_role("button", name="ace of spades").focus()
    screen.page.keyboard.press("Enter")
    expect(screen.page.locator("[data-hand=bottom] .slot").nth(1).locator('[data-card="2C"]')).to_be_focused()


def test_a_state_that_arrives_in_mid_drag_leaves_the_card_under_the_finger(visit, site):
    screen, other = against_socket(visit, site, OPENING)
    target = middle(screen.pile(1))
    held = screen.card("AS").element_handle()
    screen.drag("AS", target)
    other.ask(play("7C"))
    screen.centre("7C KD")
    assert middle(screen.still().card("AS")) == pytest.approx(target, abs=6)
    screen.page.mouse.up()
    assert held.evaluate("card => card.parentElement.dataset.pile") == "1"


def test_an_overlooked_card_is_pointed_out_after_a_wait_and_on_a_refused_flip(visit, site):
    screen, other = against_socket(visit, site, position(("7H 5S 5D 5C QD", "AC 2D 2H TC TD"), "8S 8D", ("KC", "")))
    expect(screen.status).to_have_text("You have a card that fits.")
    screen, other = against_socket(visit, site, position(("AC 2D 2H TC TD", "7H 5S 5D 5C QD"), "8S 8D"))
    screen.button("Flip centre cards").click()
    expect(screen.status).to_have_text("Your friend can still play.")
    assert other.ask("ping")["type"] == "pong"


# What lies on the piles in the first animation frame after the finger lifts.
IN_THE_NEXT_FRAME = """addEventListener("pointerup", () => requestAnimationFrame(() => {
  window.onPiles = [...document.querySelectorAll("[data-pile] [data-card]")].map((card) => card.dataset.card);
}), true)"""


def test_a_tapped_card_is_on_its_pile_in_the_next_frame_though_the_cpu_is_slow(local):
    screen = local(TWO_SEVENS, has_touch=True, script=IN_THE_NEXT_FRAME)
    fingers = Fingers(screen)
    fingers.session.send("Emulation.setCPUThrottlingRate", {"rate": 4})
    fingers.put(0, middle(screen.card("7H")))
    fingers.lift(0)
    assert screen.until("window.onPiles") == ["7H", "6D"]
