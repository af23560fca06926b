"""What a socket sends, on its way into Twisted."""

from typing import Any

_MOST_WAITING = 256 * 1024  # bytes


class Outflow:
    """Sends at once while nothing is waiting, and drops a client that has stopped reading.

    Twisted would first ask the event loop whether the socket can take the data, which was a tenth of a move's CPU.
    While it does hold data, this is the transport's producer, so as to be told when all of it has gone.
    """

    def __init__(self, transport: Any) -> None:
        self._transport = transport
        self._waiting = 0
        self._begun = False
        transport.unregisterProducer()  # the HTTP channel

    def send(self, data: bytes) -> None:
        transport = self._transport
        if not transport.connected:
            return
        # The handshake never goes at once, since the answer to an earlier request could still be waiting.
        if self._begun and not self._waiting:
            sent = transport.writeSomeData(data)
            if sent == len(data):
                return
            if isinstance(sent, int):  # Otherwise it is an error, which Twisted meets again and handles.
                data = data[sent:]
        if not self._waiting:
            transport.registerProducer(self, streaming=False)
        self._begun = True
        self._waiting += len(data)
        transport.write(data)
        if self._waiting > _MOST_WAITING:
            transport.abortConnection()  # When the client reconnects, one state says everything.

    def resumeProducing(self) -> None:
        """Twisted holds nothing. It also says so to a producer that has just been registered."""
        if self._waiting:
            self._waiting = 0
            self._transport.unregisterProducer()

    def stopProducing(self) -> None:
        pass
