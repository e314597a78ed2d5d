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


def to_ascii(text: str) -> str:
    return text if text.isascii() else _OTHER_SIGNS.sub("*", text.translate(_TABLE))
