"""The key that keeps the studies from the machine's other users, who can reach loopback too."""

import hashlib
import secrets
import shutil
import webbrowser
from pathlib import Path

from fastapi import HTTPException
from pydantic import BaseModel

from axiolens.files import atomic


class Ticket(BaseModel):
    ticket: str


class Keys:
    """Kept in a folder that only this user can read, and that a second `axiolens app` shares."""

    def __init__(self, folder: Path) -> None:
        self._key, self._tickets = folder / "key", folder / "tickets"

    def key(self) -> str:
        """It outlasts the process, so that an open tab works again after a restart."""
        if not (self._key.exists() and self._key.read_text(encoding="utf-8").strip()):
            with atomic(self._key) as draft:
                draft.touch(0o600)
                draft.write_text(secrets.token_urlsafe(24), encoding="utf-8")
        return self._key.read_text(encoding="utf-8").strip()

    def open_browser(self, home: str) -> None:
        """Others can see a browser's command line, so it gets a ticket that buys the key once."""
        ticket = secrets.token_urlsafe(24)
        self._tickets.mkdir(exist_ok=True)
        self._file_of(ticket).touch()
        webbrowser.open(f"{home}#ticket={ticket}")

    def redeem(self, given: Ticket) -> str:
        try:
            self._file_of(given.ticket).unlink()
        except OSError:
            raise HTTPException(403, "That address has been used already.") from None
        return self.key()

    def void_tickets(self) -> None:
        shutil.rmtree(self._tickets, ignore_errors=True)

    def _file_of(self, ticket: str) -> Path:
        return self._tickets / hashlib.sha256(ascii(ticket).encode()).hexdigest()
