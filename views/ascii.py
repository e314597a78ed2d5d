"""Plain stand-ins for mathematical signs and drawing characters. Users' own scripts stay."""

import re

_SPELLED = {
    "−": "-", "–": "-", "—": "--", "×": "*", "·": ".", "÷": "/", "±": "+-", "√": "sqrt",
    "²": "^2", "³": "^3", "⁻": "^-", "¹": "1", "ᵀ": "^T", "½": "1/2", "¼": "1/4", "′": "'",
    "≤": "<=", "≥": ">=", "≠": "!=", "≈": "~", "∞": "inf", "∪": "U", "∩": "n", "∈": "in",
    "‖": "||", "…": "...", "“": '"', "”": '"', "‘": "'", "’": "'", "›": ">", "•": "*",
    "←": "<-", "→": "->", "↑": "^", "↓": "v", "✓": "+", "✗": "x", "\ufffd": "?",
    "Σ": "sum", "Δ": "delta", "μ": "m", "σ": "sigma", "ε": "eps", "λ": "lambda", "π": "pi",
    "α": "alpha", "β": "beta", "γ": "gamma", "η": "eta", "θ": "theta", "ρ": "rho",
}  # fmt: skip
_TABLE = str.maketrans(_SPELLED)
# Arrows, operators, boxes, blocks, shapes and braille that the table does not know.
_OTHER_SIGNS = re.compile("[\u2190-\u2bff]")

_DRAWN = {
    "-": "─╌▔▁−↔", "=": "━", "|": "│┃▏▕▎▊↕", "o": "●", "^": "▲↑▴", "#": "■█▄▀▌▐", "@": "◆",
    "v": "▼↓▾", "%": "★", "<": "◀←", ">": "▶→›", ".": "•·░…", "x": "×", "O": "○", "?": "◇",
    ":": "▒", "*": "▓",
}  # fmt: skip
_CELLS = {
    **dict.fromkeys(range(0x2190, 0x2C00), "*"),
    **dict.fromkeys(range(0x2500, 0x2580), "+"),
    **dict.fromkeys(range(0x2580, 0x25A0), "#"),
    **dict.fromkeys(range(0x2800, 0x2900), "."),
    **{ord(sign): plain for sign, plain in _SPELLED.items() if len(plain) == 1},
    **{ord(sign): plain for plain, signs in _DRAWN.items() for sign in signs},
}


def to_ascii(text: str) -> str:
    """A sentence or formula with its signs spelled out."""
    return text if text.isascii() else _OTHER_SIGNS.sub("*", text.translate(_TABLE))


def cells_to_ascii(drawn: str) -> str:
    """Part of a picture with each drawing character replaced by one, so that nothing shifts."""
    return drawn if drawn.isascii() else drawn.translate(_CELLS)
