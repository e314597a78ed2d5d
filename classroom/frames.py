"""The screens of one picture, drawn and compared once for all who see it alike."""

from collections.abc import Callable, Hashable

from clustep.views.canvas import Canvas

MOST_KEPT = 400  # One who resizes for ever must not fill the memory.


class Frames:
    def __init__(self) -> None:
        self._canvases: dict[Hashable, Canvas] = {}
        self._changes: dict[tuple[Canvas | None, Canvas], str] = {}

    def canvas(self, likeness: Hashable, draw: Callable[[], Canvas]) -> Canvas:
        if likeness not in self._canvases:
            if len(self._canvases) >= MOST_KEPT:
                self._canvases.clear()
            self._canvases[likeness] = draw()
        return self._canvases[likeness]

    def change(self, old: Canvas | None, new: Canvas) -> str:
        if (old, new) not in self._changes:
            if len(self._changes) >= MOST_KEPT:
                self._changes.clear()
            self._changes[old, new] = "" if old is new else new.ansi(old)
        return self._changes[old, new]
