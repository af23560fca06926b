"""Simulated players: a room's two sockets, in each server's own dialect."""

import asyncio
import time
from collections import deque
from functools import partial
from typing import Any, TypeAlias

from msgspec.json import decode, encode

from games.codes import new_key
from games.engine.cards import fits

from .wire import Wire, open_wire

State: TypeAlias = dict[str, Any]


def next_command(state: State) -> State | None:
    """What the receiver of this state can do to move the game on."""
    me = state["players"][state["seat"]]
    if state["phase"] == "finished":
        return None if me["wants_deal"] else {"type": "new_deal", "round": state["round"]}
    if state["phase"] != "playing":
        return None if me["ready"] else {"type": "ready"}
    if state["blocked"]:
        return {"type": "flip", "round": state["round"], "flips": state["flips"]}
    left, right = state["centre"]
    for card in me["hand"]:
        if card and (fits(card, left) or fits(card, right)):
            return {"type": "play", "round": state["round"], "card": card, "pile": None}
    return None


class WrongPlay(Exception):
    pass


class Room:
    """Makes one move at a time. A move that falls due meanwhile queues, with its clock running."""

    has_rules = True

    def __init__(self, code: str, delays: list[float], keys: tuple[str, str] | None = None) -> None:
        self.code, self.delays, self.keys = code, delays, keys or (new_key(), new_key())
        self._command: State = {}
        self._fault = ""
        self.wires: list[Wire] = []
        self.states: list[State] = [{}, {}]
        self.due: deque[float] = deque()
        self._mover = 0
        self._unheard: set[int] = set()
        self._changed = asyncio.Event()

    async def connect(self, ports: tuple[int, int]) -> None:
        for seat, port in enumerate(ports):
            self.wires.append(await open_wire(port, self.path(), self.keys[seat], partial(self.hear, seat), self._lost))
            while not self.states[seat]:
                self._changed.clear()
                await self._changed.wait()
        while self.states[0]["seq"] != self.states[1]["seq"]:
            self._changed.clear()
            await self._changed.wait()

    def close(self) -> None:
        for wire in self.wires:
            wire.transport.close()

    def path(self) -> str:
        return f"/ws/r/{self.code}/"

    def hear(self, seat: int, data: bytes) -> None:
        self.saw(seat, decode(data))

    def say(self, seat: int, command: State) -> None:
        self.wires[seat].send(encode(command))

    def move(self, due: float) -> None:
        self.due.append(due)
        if len(self.due) == 1:
            self._send()

    async def answered(self) -> None:
        """Raises WrongPlay."""
        while self.due and not self._fault:
            self._changed.clear()
            await self._changed.wait()
        if self._fault:
            raise WrongPlay(self._fault)

    def saw(self, seat: int, state: State) -> None:
        self._changed.set()
        card = self._command.get("card") if self.has_rules and seat in self._unheard else None
        if state["type"] != "state" or (card and card not in state["centre"]):
            self._fault = f"{self._command} was answered with {state}"
            return
        self.states[seat] = state
        if seat not in self._unheard:
            return
        self._unheard.remove(seat)
        if seat != self._mover:
            self.delays.append(time.perf_counter() - self.due[0])
        if not self._unheard:
            self.due.popleft()
            if self.due:
                self._send()

    def _lost(self) -> None:
        self._fault = "a socket was closed"
        self._changed.set()

    def _send(self) -> None:
        for seat in (1 - self._mover, self._mover):
            if command := next_command(self.states[seat]):
                self._mover, self._unheard, self._command = seat, {0, 1}, command
                self.say(seat, command | {"id": "c17"})
                return
        self._fault = f"nobody can move: {self.states}"


class WatchedRoom(Room):
    """Asks for signals, as the page does, so that the server watches both connections for stalls."""

    def path(self) -> str:
        return f"{super().path()}?signals=1"

    def saw(self, seat: int, state: State) -> None:
        if state["type"] not in ("delay", "nudge"):
            super().saw(seat, state)


class RelayRoom(Room):
    has_rules = False


class SocketIoRoom(Room):
    """boardgame.io's messages, as Socket.IO frames them."""

    def path(self) -> str:
        return "/socket.io/?EIO=4&transport=websocket"

    def hear(self, seat: int, data: bytes) -> None:
        if data.startswith(b"42"):
            event, _, body = decode(data.partition(b",")[2])[:3]
            if event in ("sync", "update"):
                state = body["state"] if event == "sync" else body
                self.saw(seat, state["G"] | {"type": "state", "seq": state["_stateID"]})
        elif data == b"2":
            self.wires[seat].send(b"3")
        elif data.startswith(b"40"):
            self._emit(seat, "sync", self.code, str(seat), None, 2)
        elif data.startswith(b"0"):
            asyncio.get_running_loop().call_soon(lambda: self.wires[seat].send(b"40/speed,"))

    def say(self, seat: int, command: State) -> None:
        action = {"type": "MAKE_MOVE", "payload": {"type": command["type"], "args": [command], "playerID": str(seat)}}
        self._emit(seat, "update", action, self.states[seat]["seq"], self.code, str(seat))

    def _emit(self, seat: int, *event: object) -> None:
        self.wires[seat].send(b"42/speed," + encode(event))


class Soloist:
    """Plays the computer on Hard, slowly, and notes the time between two of its plays in a row."""

    wire: Wire

    def __init__(self, gaps: list[float]) -> None:
        self.gaps, self.state, self._played_at = gaps, State(), 0.0

    async def connect(self, port: int) -> None:
        self.wire = await open_wire(port, "/ws/computer/", new_key(), self._hear)

    def move(self) -> None:
        if self.state:
            command = next_command(self.state) if self.state["level"] == "hard" else {"type": "level", "level": "hard"}
            if command:
                self.wire.send(encode(command | {"id": "c17"}))

    def _hear(self, data: bytes) -> None:
        state = decode(data)
        if state["type"] != "state":
            return
        self.state, last = state, state["last"]
        if last["type"] != "play":
            self._played_at = 0
        elif last["seat"] == 1:
            now = time.perf_counter()
            if self._played_at:
                self.gaps.append(now - self._played_at)
            self._played_at = now
