"""A student's seat: following the teacher, answering polls, or away exploring."""

import asyncio
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TypeVar

from textual import events

from clustep.classroom.guest import Visit, handed_out
from clustep.classroom.keyboard import Input, Keyboard
from clustep.classroom.limits import MOST_EXPLORERS
from clustep.classroom.members import Member, spaced
from clustep.classroom.polls import Poll
from clustep.classroom.room import Room
from clustep.classroom.terminal import Terminal
from clustep.core.errors import Refusal
from clustep.core.text import Text, joined, say
from clustep.tui.answering import answer_hints, answer_of, edited, verdict_lines
from clustep.tui.keys import dispatch, key, listing, named, pressed
from clustep.views.bars import KeyHint
from clustep.views.boards import Board, help_board
from clustep.views.canvas import Canvas
from clustep.views.classroom import bar_alone
from clustep.views.look import ACCENT, BOLD, MUTED
from clustep.views.scene import Asking, Key, Scene
from clustep.views.screen import Tabs, draw
from clustep.views.sheets import Scrolled
from clustep.views.words import Option

T = TypeVar("T")

OWN_FRAME_SECONDS = 0.1
"""The least time between frames that a student's own keys or resizes bring about."""


@dataclass(frozen=True)
class _Own:
    """All that makes one follower's screen differ from another's of the same size and look."""

    tab: str = ""
    why_scroll: int = 0
    asking: Asking | None = None
    remarks: tuple[tuple[Text, int], ...] = ()
    notice: tuple[Text, int] | None = None
    helping: bool = False


class Student:
    def __init__(self, room: Room, member: Member, terminal: Terminal, welcome: Text = "") -> None:
        self.member, self.terminal, self._room = member, terminal, room
        self._keyboard = Keyboard(self._input)
        self._own = _Own(notice=(welcome, ACCENT) if welcome else None)
        self._poll: Poll | None = None
        self._shown: Canvas | None = None
        self._bar: object = None
        self._away: Callable[..., None] | None = None
        self._alone = not room.visit.can_rejoin
        self._next_frame, self._frame_due = 0.0, False
        room.seat(self)
        self._act(self.explore) if self._alone else room.refresh(self)

    @property
    def exploring(self) -> bool:
        return self._away is not None

    # What the terminal and the annex tell

    def typed(self, text: str) -> None:
        self._away("typed", text) if self._away else self._keyboard.feed(text)

    def repaint(self) -> None:
        self._shown = self._bar = None
        self._away("repaint", self.terminal.size) if self._away else self._soon()

    def gone(self) -> None:
        if self._away:
            self._away("close")
        self._room.unseat(self)

    def show(self, text: str) -> None:
        self.terminal.write(text)

    def returned(self, ending: str, language: str | None) -> None:
        self.terminal.look = replace(self.terminal.look, language=language or self._language)
        broken = say("Your own app stopped with an error.") if ending == "crash" else ""
        if ending == "leave" or self._alone:
            return self.terminal.close(broken) if broken else self.leave()
        self._own = _Own(notice=(broken, ACCENT) if broken else None)
        return self.follow()

    def follow(self) -> None:
        if self._away:
            self._away("close")
            self._away, self._shown, self._bar = None, None, None
            self._room.refresh(self)
            self._room.changed()

    # Drawing

    @property
    def _language(self) -> str:
        return self.terminal.look.language

    def _soon(self) -> None:
        def due() -> None:
            self._next_frame, self._frame_due = time.monotonic() + OWN_FRAME_SECONDS, False
            self._room.refresh(self)

        if not self._frame_due:
            self._frame_due = True
            asyncio.get_running_loop().call_later(self._next_frame - time.monotonic(), due)

    def draw(self) -> None:
        if self._away or not self.terminal.ready():
            return
        (width, height), look, frames = self.terminal.size, self.terminal.look, self._room.frames
        own = self._with_poll()
        canvas = frames.canvas(
            (width, height, look, own), lambda: draw(self._picture(own), width, height - 1, look)
        )
        output = frames.change(self._shown, canvas)
        if (bar := (self._bar_text(), look, width, height)) != self._bar:
            output += bar_alone(*bar).ansi()
        self.terminal.write(output)
        self._shown, self._bar = canvas, bar

    def _with_poll(self) -> _Own:
        if (poll := self._room.poll) is not self._poll:
            self._poll, self._own = poll, _Own(asking=Asking(poll.question) if poll else None)
        if poll is None:
            return self._own
        answer, verdict = poll.answers.get(self.member, (None, None))
        if poll.revealed:
            return replace(
                self._own, asking=None, remarks=tuple(verdict_lines(verdict)) if verdict else ()
            )
        if answer is None:
            return self._own
        sent = say("You answered {answer}. Wait for the teacher.", answer=poll.worded(answer))
        return replace(self._own, remarks=((sent, ACCENT | BOLD),))

    def _picture(self, own: _Own) -> Scene | Board:
        if own.helping:
            about = say(
                "If you are cut off, give your own code as the password: it keeps your score."
            )
            return replace(help_board(listing(self)), notice=(about, MUTED))
        picture = self._room.picture
        keys: list[Key] = [
            *(answer_hints(own.asking) if own.asking and not own.remarks else []),
            *([] if own.asking else [("e", say("explore"))]),
            ("h", say("hand")),
            ("Tab", say("panel")),
            ("L", say("中文")),
            ("q", say("leave")),
            ("?", say("help")),
        ]
        if isinstance(picture, Board):
            return replace(picture, keys=keys, notice=own.notice)
        asking, remarks = picture.asking, [*own.remarks, *picture.remarks]
        if asking and own.asking:
            asking = replace(own.asking, ahead=asking.ahead)
        elif asking:  # The arithmetic of one answer would give away the next.
            remarks = [*own.remarks[:1], *picture.remarks]
        return replace(
            picture,
            asking=asking,
            remarks=remarks,
            notice=own.notice,
            keys=keys,
            tab=own.tab or picture.tab,
            why_scroll=picture.why_scroll + own.why_scroll,
        )

    def _bar_text(self) -> Text:
        member, score = self.member, self.member.score
        parts = [
            member.name,
            say("hand raised") if member.hand else say("following"),
            say("score {right}/{n}", right=score.right, n=score.asked) if score.asked else None,
            say("your own code: {code}", code=spaced(member.own_code)),
        ]
        return joined(" · ", filter(None, parts))

    # Keys

    def _input(self, event: Input) -> None:
        if self._away or self.terminal.closed:
            return
        if isinstance(event, events.Key):
            self._act(lambda: self._press(pressed(event.key, event.character)))
        elif isinstance(event, events.MouseUp):
            self._act(lambda: self._click(event.x, event.y))

    def _act(self, action: Callable[[], None]) -> None:
        self._with_poll()
        try:
            action()
        except Refusal as refusal:
            self._own = replace(self._own, notice=(refusal.text, ACCENT))
            if self._alone:
                self.terminal.close(refusal.text, 1)
        self._soon()

    def _press(self, name: str) -> None:
        helping, self._own = self._own.helping, replace(self._own, notice=None, helping=False)
        if helping:
            return
        if asking := self._unanswered():
            if name == "enter":
                return self._room.answer(self.member, answer_of(asking))
            if asking := edited(asking, name):
                self._own = replace(self._own, asking=asking)
                return
        dispatch(self, name)

    def _click(self, x: int, y: int) -> None:
        for hint in self._drawn(KeyHint, (x, y)):
            self._press(named(hint.key))
        for option in self._drawn(Option, (x, y)):
            if asking := self._unanswered():
                self._own = replace(self._own, asking=replace(asking, chosen=option.position))

    def _drawn(self, kind: type[T], at: tuple[int, int] | None = None) -> list[T]:
        return self._shown.found(kind, at) if self._shown else []

    def _unanswered(self) -> Asking | None:
        poll = self._room.open_poll
        return self._own.asking if poll and self.member not in poll.answers else None

    @key("e", say("Explore on your own; F rejoins"))
    def explore(self) -> None:
        room = self._room
        if room.open_poll:
            raise Refusal(say("You can explore again once the poll is over."))
        if len(room.annex) >= MOST_EXPLORERS:
            raise Refusal(say("Too many students are exploring. Try again soon."))
        visit: Visit = room.visit
        visit = replace(visit, recipe=visit.recipe and handed_out(visit.recipe))
        look, size = self.terminal.look, self.terminal.size
        self._away = room.annex.open(self, look, size, visit, self.member.name)
        room.changed()

    @key("h", say("Raise or lower your hand"))
    def raise_hand(self) -> None:
        self.member.hand = not self.member.hand
        self._room.changed()

    @key("Tab", say("Next side panel"))
    def turn_tab(self) -> None:
        for tabs in self._drawn(Tabs):
            self._own = replace(self._own, tab=tabs.after(1))

    @key("PgUp PgDn", say("Scroll the arithmetic"), {"pageup": -3, "pagedown": 3})
    def scroll(self, by: int) -> None:
        for scrolled in self._drawn(Scrolled):
            if scrolled.panel == "why":
                self._own = replace(self._own, why_scroll=max(0, scrolled.offset[0] + by))

    @key("L", say("English / 中文"))
    def switch_language(self) -> None:
        self.terminal.look = self.terminal.look.in_next_language()

    @key("T", say("Light or dark theme"))
    def switch_theme(self) -> None:
        self.terminal.look = replace(self.terminal.look, dark=not self.terminal.look.dark)

    @key("?", say("This list of keys"))
    def show_help(self) -> None:
        self._own = replace(self._own, helping=True)

    @key("q", say("Leave the class"), "q ctrl+c ctrl+d")
    def leave(self) -> None:
        code = spaced(self.member.own_code)
        back = say("To come back with your score, give this password: {code}", code=code)
        self.terminal.close("" if self._alone else back)
