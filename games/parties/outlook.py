"""What a party's page says to one person, and what it offers them: a pure function of its state and of who looks."""

from dataclasses import dataclass
from enum import StrEnum, auto

from ..models import Member
from ..rooms import names
from .members import FEWEST, MOST, gives_name
from .state import State


class Situation(StrEnum):
    """Each has its sentence in `party/situation.html`."""

    HOSTING = auto()
    WELCOME = auto()
    WELCOME_LATE = auto()
    WELCOME_NEXT_TIME = auto()
    LOCKED_OUT = auto()
    FULL = auto()
    LEFT = auto()
    EXPELLED = auto()
    IN_LOBBY = auto()
    CALLED = auto()
    RESTING = auto()
    CAME_LATE = auto()
    MISSED = auto()
    WON = auto()
    LOST = auto()
    WON_BY_LOT = auto()
    LOST_BY_LOT = auto()
    PLACED = auto()
    IN_NEXT_TIME = auto()


class ClaimNews(StrEnum):
    ASKED = auto()
    DECLINED = auto()
    UNANSWERED = auto()


class Offer(StrEnum):
    """Each is a control that has its name in `data-offer`."""

    JOIN = auto()
    JOIN_AGAIN = auto()
    CLAIM_BY_NAME = auto()
    CLAIM_FIRST_PLACE = auto()  # for someone who joined a second time, and got their own name with a number
    PLAY_ELSEWHERE = auto()
    GO = auto()
    PRACTISE = auto()
    CORRECT_NAME = auto()
    LEAVE = auto()
    START = auto()
    STRICT = auto()
    SCREEN = auto()
    LOCK = auto()
    OFFERED_ONLY = auto()
    ANSWER = auto()
    END = auto()
    DELETE = auto()


@dataclass(frozen=True)
class Outlook:
    situation: Situation
    offers: frozenset[Offer]
    me: Member | None
    hosts: bool
    is_member: bool
    may_start: bool  # once there are enough people
    room: str  # that of the match which they should be playing now
    place: int | None
    claim: ClaimNews | None
    first_place: Member | None  # what CLAIM_FIRST_PLACE asks for
    leaving_locks_out: bool

    @property
    def sees_names(self) -> bool:
        return self.hosts or self.is_member


def outlook_of(state: State, player: str) -> Outlook:
    party, me = state.party, state.member_of(player)
    hosts = player == party.host
    member = me if me and not me.removed else None
    match = state.match_of(member) if member else None
    room = (match.room_id or "") if match and match in state.running else ""
    places = [standing.member for standing in state.places] if state.is_ranked else []
    place = places.index(member.id) + 1 if member and member.id in places else None
    may_start = hosts or (member is not None and state.host_gone)
    first_place = next((each for each in state.away if member and names.is_numbered(member.name, each.name)), None)
    claim = _claim_news(state, player)

    if member:
        situation = _situation_inside(state, member, called=bool(room), placed=place is not None)
        offers = _offers_inside(state, member, called=bool(room))
        if first_place and not room and claim is not ClaimNews.ASKED:
            offers.add(Offer.CLAIM_FIRST_PLACE)
    else:
        situation = _situation_outside(state, me, hosts)
        offers = _offers_outside(state, me, hosts)
    if may_start and not party.under_way and state.count >= FEWEST:
        offers.add(Offer.START)
    if hosts:
        offers |= _offers_to_the_host(state)

    return Outlook(
        situation=situation,
        offers=frozenset(offers),
        me=me,
        hosts=hosts,
        is_member=member is not None,
        may_start=may_start,
        room=room,
        place=place,
        claim=None if situation is Situation.EXPELLED else claim,
        first_place=first_place,
        leaving_locks_out=party.locked and not hosts,
    )


def _situation_inside(state: State, member: Member, called: bool, placed: bool) -> Situation:
    if state.party.finished:
        return Situation.PLACED if placed else Situation.IN_NEXT_TIME
    if not state.party.stage:
        return Situation.IN_LOBBY
    if called:
        return Situation.CALLED
    match = state.match_of(member)
    if match is None:
        return Situation.CAME_LATE if member.late else Situation.MISSED
    result = state.results.get(match.id)
    if result is None:
        return Situation.RESTING
    won = member.id == (match.first_id, match.second_id)[result.winner]
    if result.how == "lot":
        return Situation.WON_BY_LOT if won else Situation.LOST_BY_LOT
    return Situation.WON if won else Situation.LOST


def _situation_outside(state: State, me: Member | None, hosts: bool) -> Situation:
    party = state.party
    if me and me.expelled_at:
        return Situation.EXPELLED
    if party.locked and not hosts:
        return Situation.LOCKED_OUT
    if me:
        return Situation.FULL if state.count >= MOST else Situation.LEFT
    if hosts:
        return Situation.HOSTING
    if state.count >= MOST:
        return Situation.FULL
    if party.finished:
        return Situation.WELCOME_NEXT_TIME
    return Situation.WELCOME_LATE if party.stage else Situation.WELCOME


def _offers_inside(state: State, member: Member, called: bool) -> set[Offer]:
    if called:
        return {Offer.GO}
    offers = {Offer.PRACTISE, Offer.LEAVE}
    if not gives_name(state.party, member):
        offers.add(Offer.CORRECT_NAME)
    return offers


def _offers_outside(state: State, me: Member | None, hosts: bool) -> set[Offer]:
    expelled = me is not None and me.expelled_at is not None
    offers = set()
    if not expelled and state.count < MOST and (hosts or not state.party.locked):
        offers.add(Offer.JOIN)
        if me:
            offers.add(Offer.JOIN_AGAIN)
    elif not hosts:
        offers.add(Offer.PLAY_ELSEWHERE)
    if state.count and not (expelled or hosts):
        offers.add(Offer.CLAIM_BY_NAME)
    return offers


def _offers_to_the_host(state: State) -> set[Offer]:
    offers = {Offer.SCREEN, Offer.LOCK, Offer.OFFERED_ONLY, Offer.DELETE}
    offers.add(Offer.END if state.party.under_way else Offer.STRICT)
    if state.claims_to_decide:
        offers.add(Offer.ANSWER)
    return offers


def _claim_news(state: State, player: str) -> ClaimNews | None:
    claim = next((each for each in state.claims if each.player == player), None)
    if claim is None:
        return None
    if claim.declined:
        return ClaimNews.DECLINED
    return ClaimNews.ASKED if state.is_pending(claim) else ClaimNews.UNANSWERED
