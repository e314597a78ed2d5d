"""What Markdown, LaTeX, MATLAB, Python or a textbook puts round the cells of a pasted table."""

import re

from clustep.datasets.cells import is_number

_RULE = r"(?m)^(?:```.*|(?=.*[-=]{3}|\|.*-)[-=+|: ]++)$"
_LITERAL = r"\s*+(?:\w++\s*=\s*)?(?:[\w.]++\()?\[([-+\d\s.,;eENna\[\]]*)\]\)?;?\s*"
_POINT = r"(\w*+) ?=? ?[(（]([-+−\d. ]++[,，][-+−\d.,， ]++)[)）][\s,;.，；、。]*+"


def _holds_cells(text: str) -> bool:
    lines = [line.strip('"') for line in text.splitlines() if line]
    return not any(map(is_number, lines))


def undressed(text: str) -> str:
    """`text` as bare cells and delimiters. The rows of a table keep their numbers."""
    text = re.sub(_RULE, "", text)
    if re.fullmatch(r'(?:"(?:[^"\n]|"")*+"(?:\n++|\Z))++', text) and _holds_cells(text):
        # A spreadsheet that took each line for one cell has saved it in quotes.
        return re.sub(r'(?m)^"|"$', "", text).replace('""', '"')
    if literal := re.fullmatch(_LITERAL, text):
        return re.sub(r"[\[,]", " ", re.sub(r"[;\]]", "\n", literal[1]))
    if re.fullmatch(rf"\s*+(?:{_POINT}){{2,}}", text):
        return re.sub(_POINT, r"\1,\2\n", text.lstrip()).replace("，", ",")
    if len(re.findall(r"(?m)^\|", text)) > 1:
        return re.sub(r"(?m)^\|(.*)\| *$", lambda row: row[1].replace("**", ""), text)
    if text.count("&") > 1 and text.count("\\\\") > 1:
        commands = r"\\(?:begin|end|caption|label).*|\\\\|\\[a-z]+|\\|[${}]"
        return re.sub(commands, "", text).replace("&", "\t")
    # A comment at the top may be the header, and is left for the layout to judge.
    first = re.search(r"(?m)^[^#\n]", text)
    start = first.start() if first else 0
    return text[:start] + re.sub(r"(?m)^# [^|\n].*", "", text[start:])
