"""The text that a BibTeX value prints."""

import logging
import re
from functools import lru_cache

from pylatexenc.latex2text import LatexNodes2Text, MacroTextSpec, SpecialsTextSpec, get_default_latex_context_db

logging.getLogger("pylatexenc").setLevel(logging.ERROR)

# Ties are settled before the converter runs, so a ~ that it meets is text.
_CONTEXT = get_default_latex_context_db()
_CONTEXT.add_context_category("tilde", specials=[SpecialsTextSpec("~", "~")], prepend=True)
_CONTEXT.add_context_category("angles", macros=[MacroTextSpec("textless", "<"), MacroTextSpec("textgreater", ">")])
_CONVERTER = LatexNodes2Text(_CONTEXT)
_SPECIAL = re.compile(r"[\\{}$~`]|--|''")
_ESCAPE = re.compile(r"\\([%&_#${}])|[{}]")
_COMMAND = re.compile(r"\\[^%&_#${}]")
_MATH = re.compile(r"(?<!\\)\$([^$]{1,300})\$(?!\d)")
_LINK = re.compile(r"\\href\{[^{}]*\}|\\url\b")
_LIGATURES = {"---": "—", "--": "–", "``": "“", "''": "”"}
MAX_CONVERTED_SIZE = 50_000  # the converter is slow, and no real field is longer


@lru_cache(maxsize=10_000)
def printed(latex: str) -> str:
    """Exports leave %, & and a price's $ unescaped, so these are taken as text. Indices lose their position: CO2."""
    if not _SPECIAL.search(latex):
        return " ".join(latex.split())
    text = _MATH.sub(lambda found: "{" + re.sub(r"(?<!\\)[_^]", "", found[1]) + "}", latex) if "$" in latex else latex
    text = re.sub(r"(?<=[^\\/\s(])~", " ", text) if "~" in text else text
    if _COMMAND.search(text) and len(text) < MAX_CONVERTED_SIZE:
        try:
            return " ".join(_CONVERTER.latex_to_text(re.sub(r"(?<!\\)([%&$#])", r"\\\1", _LINK.sub("", text))).split())
        except Exception:  # the converter fails in many ways on commands that lack their arguments
            text = re.sub(r"\\[A-Za-z]+", "", text)
    for ligature, character in _LIGATURES.items():
        text = text.replace(ligature, character)
    return " ".join(verbatim(text).split())


def verbatim(latex: str) -> str:
    """For identifiers and addresses, in which only braces and escapes are LaTeX."""
    return _ESCAPE.sub(r"\1", latex.replace(r"\textunderscore", "_")).strip()
