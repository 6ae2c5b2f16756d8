"""Bodies and replies, measured by the bytes that really move."""

import asyncio
from dataclasses import dataclass, field

from fastapi import HTTPException
from starlette.types import Message, Receive, Send

from axiolens.server import limits
from axiolens.server.admission import busy, gone


@dataclass
class Room:
    """The bytes that have arrived of some bodies in flight. An announced size takes up none."""

    size: int = field(default_factory=lambda: limits.BUFFERED_BYTES)
    taken: int = 0


class Body:
    """A request's `receive`, which refuses a body that stalls or finds no room."""

    def __init__(self, receive: Receive, room: Room) -> None:
        self._receive, self._room = receive, room
        self._size, self._whole = 0, False
        self._expect_progress()

    async def __call__(self) -> Message:
        if self._whole:
            return await self._receive()
        try:
            async with asyncio.timeout_at(self._deadline):
                message = await self._receive()
        except TimeoutError:
            moved = f"{limits.PROGRESS_BYTES / 1e3:g} kB in {limits.STALL_SECONDS:g} seconds"
            detail = f"The request stalled: less than {moved} arrived. Send it again."
            raise HTTPException(408, detail, {"Connection": "close"}) from None
        if message["type"] == "http.disconnect":
            raise gone()
        self._whole = not message.get("more_body")
        self._count(len(message.get("body", b"")))
        return message

    def release(self) -> None:
        self._room.taken -= self._size

    def _count(self, arrived: int) -> None:
        self._size += arrived
        self._room.taken += arrived
        if self._size > limits.SMALL_BODY_BYTES and self._room.taken > self._room.size:
            raise busy()
        if self._size >= self._goal:
            self._expect_progress()

    def _expect_progress(self) -> None:
        self._goal = self._size + limits.PROGRESS_BYTES
        self._deadline = asyncio.get_running_loop().time() + limits.STALL_SECONDS


class Reply:
    """A request's `send`, in pieces, so that the connection can tell slow reading from none."""

    def __init__(self, send: Send) -> None:
        self._send, self.started = send, False

    async def __call__(self, message: Message) -> None:
        self.started = True
        body, step = message.get("body", b""), limits.PROGRESS_BYTES
        if len(body) <= step:
            return await self._send(message)
        for start in range(0, len(body), step):
            more = start + step < len(body) or message.get("more_body", False)
            await self._send({**message, "body": body[start : start + step], "more_body": more})
        return None
