"""How numbers are written, the same on every screen and in every report."""

import math


def number(value: float, decimals: int | None = None) -> str:
    """Three decimals or four significant digits, whichever says more, without trailing zeros."""
    if not math.isfinite(value):
        return "?" if math.isnan(value) else "∞" if value > 0 else "-∞"
    if value == 0:
        return "0"
    if decimals is None:
        if not 1e-4 <= abs(value) < 1e16:
            return f"{value:.4g}"
        decimals = decimals_for(value)
    if abs(value) < 1e9:
        value *= 1 + 4e-15  # Halves round up, as they do by hand, even if stored a hair short.
    text = f"{value:z.{decimals}f}"
    return text.rstrip("0").rstrip(".") if "." in text else text


def decimals_for(value: float) -> int:
    """The decimals that `number` gives a value of this size."""
    if value == 0 or not math.isfinite(value):
        return 3
    return max(3, 3 - math.floor(math.log10(abs(value))))


def operand(value: float, decimals: int | None = None) -> str:
    """A number as it stands after an operator: bracketed when negative."""
    text = number(value, decimals)
    return f"({text})" if text.startswith("-") else text


def difference(a: float, b: float) -> str:
    """`a − b`, with enough digits that doing it by hand gives the result that is shown."""
    gap, size = abs(a - b), max(abs(a), abs(b))
    decimals = decimals_for(gap) if gap > size * 1e-12 and size >= 1e-4 else None
    return f"{number(a, decimals)} − {operand(b, decimals)}"


def clock(seconds: float) -> str:
    """Seconds as a stopwatch shows them: 3:42.2 or 1:02:03."""
    if not math.isfinite(seconds):
        return number(seconds)
    minutes, rest = divmod(round(abs(seconds), 2), 60)
    hours, minutes = divmod(int(minutes), 60)
    head = f"{hours}:{minutes:02}" if hours else str(minutes)
    return f"{'-' if seconds < 0 else ''}{head}:{rest:05.2f}".rstrip("0").rstrip(".")
