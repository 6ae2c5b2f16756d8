"""Time limits on a connection. uvicorn has one only for the silence between two requests.

It has no public way to add others, so pyproject.toml admits only versions on which this was tried.
"""

import asyncio
from collections.abc import Callable

import httptools
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol, RequestResponseCycle

from axiolens.server import limits


class Connection(HttpToolsProtocol):
    """Ends when its client never completes the headers, or stops reading the reply."""

    _head_timer: asyncio.TimerHandle | None = None
    _reply_timer: asyncio.TimerHandle | None = None
    _head_bytes: int | None = 0  # None inside a body
    _answering: RequestResponseCycle | None = None
    _stopping = False
    _plain_head = b""
    """That of a request for another protocol, without that wish."""

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        transport.set_write_buffer_limits(0)  # so that any unsent byte starts the timer
        self._head_timer = self._after_a_stall(transport.close)

    def data_received(self, data: bytes) -> None:
        if self._head_bytes is not None:
            self._head_bytes += len(data)
        self._unset_keepalive_if_required()
        while data:
            data = self._parse(data)
        if (self._head_bytes or 0) > limits.HEAD_BYTES and not self.transport.is_closing():
            self.send_400_response("The headers are too long.")

    def _parse(self, data: bytes) -> bytes:
        """What is left to parse. Java and curl offer HTTP/2, at which httptools drops the body."""
        try:
            self.parser.feed_data(data)
        except httptools.HttpParserUpgrade as upgrade:
            head, self._plain_head = self._plain_head, b""
            if head:
                self.parser = httptools.HttpRequestParser(self)
                return head + data[upgrade.args[0] :]
        except httptools.HttpParserError:
            self.send_400_response("Invalid HTTP request received.")
        return b""

    def on_headers_complete(self) -> None:
        if self.parser.should_upgrade() and b"upgrade" in dict(self.headers):
            version = self.parser.get_http_version().encode()
            lines = [b"%s %s HTTP/%s" % (self.parser.get_method(), self.url, version)]
            lines += [b"%s: %s" % field for field in self.headers if field[0] != b"upgrade"]
            self._plain_head = b"\r\n".join([*lines, b"", b""])
            return
        super().on_headers_complete()
        _cancel(self._head_timer)
        self._head_bytes = None
        if not self.pipeline:
            self._answering = self.cycle

    def on_message_complete(self) -> None:
        if not self._plain_head:
            super().on_message_complete()
            self._head_bytes = 0

    def on_response_complete(self) -> None:
        if self.pipeline:
            self._answering = self.pipeline[-1][0]
        elif not self.transport.is_closing():
            self._head_timer = self._after_a_stall(self.transport.close)
        super().on_response_complete()

    def pause_writing(self) -> None:
        super().pause_writing()
        _cancel(self._reply_timer)
        self._reply_timer = self._after_a_stall(self.transport.abort)  # close() would wait

    def resume_writing(self) -> None:
        super().resume_writing()
        _cancel(self._reply_timer)

    def connection_lost(self, exc: Exception | None) -> None:
        _cancel(self._head_timer)
        _cancel(self._reply_timer)
        # uvicorn tells only the last request, and one before it would write to a closed socket.
        if self._answering:
            self._answering.disconnected = True
            self._answering.message_event.set()
        super().connection_lost(exc)

    def shutdown(self) -> None:
        self._stopping = True
        if self.flow.write_paused:
            self.pause_writing()  # starts the timer again, now the shorter one
        self._after_a_stall(self._end_if_in_body)
        super().shutdown()

    def _end_if_in_body(self) -> None:
        if self._head_bytes is None:
            self.transport.close()

    def _after_a_stall(self, action: Callable[[], None]) -> asyncio.TimerHandle:
        seconds = limits.SHUTDOWN_STALL_SECONDS if self._stopping else limits.STALL_SECONDS
        return self.loop.call_later(seconds, action)


def _cancel(timer: asyncio.TimerHandle | None) -> None:
    if timer:
        timer.cancel()
