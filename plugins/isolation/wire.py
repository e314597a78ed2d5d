"""The messages between the two processes, and how they are framed on a pipe."""

import struct
from collections.abc import Iterator
from enum import IntEnum, auto
from typing import IO, NamedTuple

_HEAD = struct.Struct("<QBQ")


class Kind(IntEnum):
    # From the parent.
    CALL = auto()
    STOP = auto()
    CHOICE = auto()  # the answer to TIE
    FORGET = auto()  # Nobody holds the functions that this call gave.
    # From the child.
    READY = auto()
    STREAM = auto()  # The result is an iterator, whose items follow.
    ITEM = auto()
    TIE = auto()
    PROGRESS = auto()
    PLACE = auto()  # the author's line, when a call is stopped or ends the process
    VALUE = auto()
    END = auto()
    PROBLEM = auto()
    # From the parent to itself, when the pipe closes.
    DIED = auto()


LAST = frozenset({Kind.VALUE, Kind.END, Kind.PROBLEM, Kind.DIED})


class Terms(NamedTuple):
    """How a call is to be made."""

    call: int
    seconds: float
    ties: bool
    """Whether the parent is to be asked about each tie."""
    items: int | None = None
    """Where to leave off an iterator that is only being replayed."""


def send(pipe: IO[bytes], ticket: int, kind: Kind, body: bytes = b"") -> None:
    # One write, so that neither another thread nor an interruption can split a message.
    pipe.write(_HEAD.pack(ticket, kind, len(body)) + body)
    pipe.flush()


def received(pipe: IO[bytes]) -> Iterator[tuple[int, Kind, bytes]]:
    """Each whole message, until the other side is gone."""
    while len(head := pipe.read(_HEAD.size)) == _HEAD.size:
        ticket, kind, length = _HEAD.unpack(head)
        if len(body := pipe.read(length)) < length:
            return
        yield ticket, Kind(kind), body
