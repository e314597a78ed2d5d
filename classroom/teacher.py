"""The teacher's app: the usual one, shown to the class, with polls and the roster."""

from collections.abc import Callable
from dataclasses import replace

from clustep.classroom.guest import Visit
from clustep.classroom.room import Room
from clustep.classroom.roster import InvitationPage, RosterPage
from clustep.core.errors import Refusal
from clustep.core.questions import Pick
from clustep.core.text import joined, say
from clustep.tui.app import Clustep, Opening
from clustep.tui.desk import Desk
from clustep.tui.keys import key
from clustep.tui.pages.page import HELP, Page
from clustep.tui.pages.run import RunPage
from clustep.tui.pages.stepper import Stepper
from clustep.views.canvas import Canvas
from clustep.views.classroom import Invitation, with_bar
from clustep.views.look import ACCENT, BOLD, PLAIN, Look
from clustep.views.scene import Key, Scene
from clustep.views.screen import draw_on

NEWS_SECONDS = 0.1
_DURING_POLLS = ("tab", "shift+tab", "z", "pageup", "pagedown", "L", "T", "q", "R", "J", "?")


class Teacher(Clustep):
    def __init__(
        self, desk: Desk, look: Look, room: Room, invitation: Invitation, opening: Opening | None
    ) -> None:
        super().__init__(desk, look, opening)
        self.room = room
        self.detach: Callable[[], None] | None = None
        """Set if the class goes on when the teacher quits."""
        self._invitation = invitation
        self.aside = InvitationPage(self, room, invitation)
        self._polled: Stepper | None = None
        self._news_due = False
        room.changed = self._hear_news

    def _hear_news(self) -> None:
        def show() -> None:
            self._news_due = False
            super(Teacher, self).redraw()  # The class's own picture has not changed.

        if not self._news_due and self.is_running:
            self._news_due = True
            self.call_later(self.set_timer, NEWS_SECONDS, show)

    def redraw(self) -> None:
        super().redraw()
        page = self.page
        if page.public:
            picture = page.picture()
            if self.room.poll and isinstance(picture, Scene):
                picture = self._with_outcome(picture)
            self.room.show(picture)
        if isinstance(page, RunPage):
            self.room.visit = Visit(page.recipe, page.head.scene().path)

    def paint(self, canvas: Canvas) -> None:
        room, picture = self.room, self.front.picture()
        exploring = sum(each.exploring for each in room.students.values())
        hands = [each.name for each in room.students if each.hand]
        news = [
            say("answers are not being saved!") if room.results.unwritten else None,
            say("hands: {names}", names=joined(", ", hands, most=3)) if hands else None,
            say("{n} following", n=len(room.students) - exploring),
            say("{n} exploring", n=exploring) if exploring else None,
            say("locked") if room.register.locked else None,
        ]
        keys: list[Key] = [("P", say("poll")), ("R", say("roster")), ("C", say("call back"))]
        canvas = with_bar(canvas, joined(" · ", filter(None, news)), [*keys, ("J", say("code"))])
        if room.poll and isinstance(picture, Scene):
            picture = self._with_tally(self._with_outcome(picture))
        draw_on(canvas, picture)

    def _with_outcome(self, scene: Scene) -> Scene:
        poll = self.room.poll
        assert poll is not None
        if not poll.revealed:
            return replace(scene, status=(say("poll {n}", n=poll.number), ACCENT))
        return replace(scene, remarks=[(poll.outcome(), ACCENT | BOLD), *scene.remarks])

    def _with_tally(self, scene: Scene) -> Scene:
        poll = self.room.poll
        assert poll is not None
        if poll.revealed or scene.asking is None:
            return replace(scene, remarks=[*scene.remarks[:1], (poll.commonest(), PLAIN)])
        count = say(
            "{n} of {total} have answered", n=len(poll.answers), total=len(self.room.students)
        )
        return replace(
            scene,
            asking=replace(scene.asking, question=poll.tallied(), chosen=-1, typed=""),
            remarks=[] if isinstance(poll.question, Pick) else [(poll.commonest(), PLAIN)],
            status=(count, ACCENT),
            keys=[("Enter", say("reveal the answer")), ("Esc", say("call off the poll")), HELP],
        )

    def press_key(self, name: str) -> None:
        polling = self.front is self._polled and self.room.poll is not None
        if polling and self.room.open_poll:
            self.page.notice = None
            if name in ("enter", "P", "escape"):
                self._close_poll(reveal=name != "escape")
            elif name in _DURING_POLLS:
                super().press_key(name)
            return
        if polling and name not in _DURING_POLLS:
            self.room.end_poll()
        super().press_key(name)

    def point(self, action: Callable[[Page], object]) -> None:
        if not (self.room.open_poll and self.front is self._polled):  # A click might reveal it.
            super().point(action)

    def _close_poll(self, reveal: bool) -> None:
        assert self._polled is not None
        if reveal:
            self.room.reveal()
            self._polled.quiz.skip()
        else:
            self.room.end_poll()

    @key("P", say("Poll the class on the next step"))
    def poll(self) -> None:
        page = self.page
        if self.room.open_poll:
            self.aside = None
            return
        if not isinstance(page, Stepper) or not (asking := page.next_question()):
            raise Refusal(say("There is no question ahead to put to the class."))
        self._polled, self.aside = page, None
        self.room.ask(asking.question)

    @key("R", say("Roster: hands, scores, lock"))
    def roster(self) -> None:
        self.aside = None if isinstance(self.aside, RosterPage) else RosterPage(self, self.room)

    @key("C", say("Call the explorers back"))
    def call_back(self) -> None:
        self.room.call_back()

    @key("J", say("Show how to join"))
    def invite(self) -> None:
        self.aside = InvitationPage(self, self.room, self._invitation)

    def quit_app(self) -> None:
        from clustep.tui.dialogs import Menu

        if self.detach:
            self.detach()
        elif self.room.students and len(self.screen_stack) == 1:
            options = [("end", say("End it for everyone"), ""), ("", say("Go on teaching"), "")]
            menu = Menu(self.look, say("Students are still in the class"), options)
            self.ask(menu, lambda answer: self.exit() if answer == "end" else None)
        else:
            self.exit()
