import json
import re
from datetime import timedelta

import msgspec
import pytest
from django.test import Client
from django.utils import timezone
from msgspec.structs import replace

from games.codes import digest
from games.deals import today
from games.devices.forgetting import forget
from games.engine.commands import Level, Play
from games.engine.lifecycle import apply
from games.engine.saves import save_of
from games.engine.table import Mode
from games.models import Best, Player, Replay, SaveSlot
from games.models.replays import Challenge, Tries
from games.replays import history, ownership
from tests.positions import DEALER, playing, position
from tests.replays.test_replays import RACE, kept, words

pytestmark = pytest.mark.django_db

START = position(("7H 6C -- -- --", "9C -- -- -- --"), "8S KD")
A_CARD = r"\b[A2-9TJQK][CDHS]\b|7H6C"


def won(ms):
    table = apply(playing(START, Mode.COMPUTER), 0, Play(1, "7H", 0), 100, DEALER)
    return apply(table, 0, Play(1, "6C", 0), ms, DEALER)


class Person(Client):
    def __init__(self, letter):
        super().__init__()
        self.cookies["speed_key"] = letter * 20
        self.id = digest(letter * 20)
        self.tokens = 0

    def challenge(self, table):
        replay = kept(self.id, table, first_player=self.id)
        return self.post("/challenge/", {"replay": replay.get_absolute_url()})["Location"]

    def begin(self, path):
        self.tokens += 1
        return self.post(f"{path}begin/", {"token": f"token-{self.tokens}"}).json()["number"]

    def finish(self, path, table, number):
        save = msgspec.json.encode(save_of(table)).decode()
        return self.post(f"{path}finish/", {"number": number, "save": save})

    def plays(self, path, table):
        answer = self.finish(path, table, self.begin(path)).json()
        return " ".join(" ".join(answer["news"]).replace("\u2068", "").split()), answer["link"]


@pytest.fixture
def ann():
    person = Person("a")
    Player.objects.create(id=person.id, name="Ann")
    return person


@pytest.fixture
def bob():
    return Person("b")


def test_its_page_says_whose_it_is_and_the_target_and_holds_no_card(ann, bob):
    path = ann.challenge(won(5000))
    page = bob.get(path)
    assert "Ann challenges you. Ann beat the computer in 5.0 s." in words(page)
    assert 'content="Ann challenges you at Speed"' in page.text
    assert "The time to beat is 5.0 s." in page.text
    assert json.loads(page.context["challenge"])["race"] == [[0, 2], [100, 1], [5000, 0]]
    assert not re.search(A_CARD, page.context["challenge"])
    assert not re.search(f"7H6C|{Replay.objects.get().id}", page.text)
    assert not Tries.objects.filter(player=bob.id)


def test_a_round_has_one_link_and_only_its_player_can_make_it(ann, bob):
    path, replay = ann.challenge(won(5000)), Replay.objects.get()
    assert path in ann.post("/challenge/", {"replay": replay.id}, headers={"HX-Request": "true"}).text
    online = kept("room", RACE, first_player=bob.id)
    daily = kept("slot", won(900), first_player=bob.id, day=today())
    for asked in (replay.id, online.id, daily.id, "", "\x00", "x" * 500):
        assert bob.post("/challenge/", {"replay": asked}).status_code == 404
    assert Challenge.objects.count() == 1


@pytest.mark.parametrize(
    ("ms", "verdict"), [(3800, "You were 1.2 s quicker!"), (5020, "You are level."), (7000, "Ann was 2.0 s quicker.")]
)
def test_the_first_try_is_compared(ann, bob, ms, verdict):
    news, _link = bob.plays(ann.challenge(won(5000)), won(ms))
    assert news == f"Ann beat the computer in 5.0 s. {verdict}"


def test_a_win_is_better_than_any_loss(ann, bob):
    lost = apply(playing(START, Mode.COMPUTER), 1, Play(1, "9C", 0), 1500, DEALER)
    news, _link = bob.plays(ann.challenge(lost), won(9000))
    assert news.endswith("Ann ended with 2 cards left, after 1.5 s. You did better!")


def test_a_later_try_says_so_and_the_link_back_stays_that_of_the_first(ann, bob):
    path = ann.challenge(won(5000))
    _news, first_link = bob.plays(path, won(6000))
    news, link = bob.plays(path, won(1000))
    assert "later try, number 2" in news
    assert "quicker" not in news
    assert link == first_link
    assert "You beat the computer in 5.0 s. Your friend beat the computer in 6.0 s. You were 1.0 s quicker!" in words(
        ann.get(link)
    )
    assert ann.begin(link) == 2


def test_a_try_that_was_given_up_after_seeing_the_cards_was_the_first(ann, bob):
    path = ann.challenge(won(5000))
    assert bob.begin(path) == 1
    assert "this will be a later one" in words(bob.get(path))
    _news, link = bob.plays(path, won(1000))
    assert "That was a later try, number 2" in words(ann.get(link))
    assert "quicker" not in words(ann.get(link))


def test_a_lost_answer_costs_no_try_and_doubles_no_round(ann, bob):
    path = ann.challenge(won(5000))
    assert [bob.post(f"{path}begin/", {"token": "same"}).json()["number"] for _ in range(2)] == [1, 1]
    assert bob.finish(path, won(900), 1).json() == bob.finish(path, won(900), 1).json()
    assert len(history.rounds_of(bob.id)[0]) == 1


def test_a_try_touches_no_save_and_no_best(ann, bob):
    bob.plays(ann.challenge(won(5000)), won(900))
    assert "Won · Easy · Challenge" in words(bob.get("/rounds/"))
    assert not Best.objects.filter(player=bob.id)
    assert not SaveSlot.objects.exists()


def test_only_a_finished_try_at_that_deal_and_level_is_kept(ann, bob):
    path = ann.challenge(won(5000))
    assert bob.finish(path, won(900), 1).json()["detail"] == "that try was never begun"
    bob.begin(path)
    another_deal = apply(
        playing(position(("7H -- -- -- --", "9C -- -- -- --"), "8S KD"), Mode.COMPUTER), 0, Play(1, "7H", 0), 1, DEALER
    )
    for table in (playing(START, Mode.COMPUTER), another_deal, replace(won(900), level=Level.GENTLE)):
        assert bob.finish(path, table, 1).status_code == 400
    assert bob.post(f"{path}finish/", {"number": 1, "save": "[" * 9999}).status_code == 400
    assert Replay.objects.count() == 1


def test_forgetting_its_sender_takes_the_name_and_leaves_the_link_working(ann, bob):
    path = ann.challenge(won(5000))
    kept("another", won(800), first_player=ann.id)
    forget(ann.id)
    assert "Ann" not in bob.get(path).text
    assert bob.plays(path, won(4000))[0].endswith("Your friend beat the computer in 5.0 s. You were 1.0 s quicker!")
    assert not Replay.objects.filter(time_ms=800)
    assert not Tries.objects.filter(player=ann.id)


def test_linked_devices_share_their_tries(ann, bob):
    path, phone = ann.challenge(won(5000)), Person("c")
    phone.plays(path, won(6000))
    bob.begin(path)
    ownership.move(phone.id, bob.id)
    assert "You beat the computer in 6.0 s." in words(bob.get(path))
    assert bob.begin(path) == 3


@pytest.mark.parametrize("ending", [".", "%0A", "thanks", ")."])
def test_a_pasted_link_opens_until_its_replay_has_gone(ann, bob, ending):
    path = ann.challenge(won(5000))
    assert "Ann challenges you." in words(bob.get(path + ending, follow=True))
    assert Replay.objects.filter(finished_at__lt=timezone.now() + timedelta(days=1)).erase() == 1
    assert "There is no such challenge" in bob.get(path).text
