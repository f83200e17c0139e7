"""VIVO prints literals into its pages as they are, so a literal is HTML. Everywhere else, a value is plain text.

`encode` makes the literal for a value, and `decode` the value of a literal. A value of the type `formatted`, such as an
overview, is plain text that may also hold the tags of VIVO's editor.
"""

import html
import re
import unicodedata
from html.entities import html5

import nh3

from ingest.model.values.contact import url
from ingest.model.values.refusal import Refused

EDITOR_TAGS = {"a", "br", "p", "i", "em", "cite", "strong", "b", "u", "sub", "sup", "ul", "ol", "li"}
MAY_NEED_ENCODING, MAY_NEED_DECODING = '[<>&"=]', "[<&]"  # for SQL to pass over most values

_BLOCKS = r"p|br|[uod]l|li|d[dt]|div|h[1-6r]|blockquote|pre|section|article|center|table|tr"
_INLINE = r"[abisu]|em|cite|strong|su[bp]|span|font|small|big|mark|code|tt|abbr|img|iframe|t[dh]|tbody|thead|o:p"
# Only HTML's own names with proper attributes count, so that "T<Tc and T>Tc" and "a<b or c>d" are text.
_ATTRIBUTES = r"""(?:\s+[\w:-]+\s*=\s*(?:"[^"<>]*"|'[^'<>]*'|[^\s<>"']+))*"""
_TAG = re.compile(rf"</?(?P<name>(?P<block>{_BLOCKS})|{_INLINE}){_ATTRIBUTES}\s*/?>", re.IGNORECASE | re.ASCII)
_UNSEEN = re.compile(r"<!--(?:(?!<!--).)*?-->|<(script|style)\b(?:(?!<\1).)*?</\1\s*>", re.IGNORECASE | re.DOTALL)
_ENTITY = re.compile(r"&(?:#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z][A-Za-z0-9]{1,31});")
_INVISIBLE = re.compile("[\x7f-\x84\x86-\x9f\xad\u200b\ufeff]")

# What a browser would misread. It knows some old entities, such as &copy, even without their semicolon.
_OLD_ENTITIES = "|".join(name for name in html5 if not name.endswith(";"))
_MISREAD = rf"<(?=[A-Za-z/!?]|$)|&(?=#|[A-Za-z][A-Za-z0-9]+;|{_OLD_ENTITIES})"
# A page's <title> shows entities as they are, so titles get as few as will do. A quote would end an attribute, and
# names and identifiers are put into those.
_IN_TITLES, _IN_ATTRIBUTES, _IN_PROSE = map(re.compile, (rf'{_MISREAD}|"(?=[^"]*=)', rf'{_MISREAD}|"', "[<>&]"))
# VIVO drops what looks like an event handler, such as ` only="y"`.
_HANDLER = re.compile(r"""((?:^|[\s"'])on\w*\s*)=""", re.IGNORECASE)


def encode(value_type: str, value: str) -> str:
    if value_type == "formatted":
        pieces = _pieces(formatted(value))
        return "".join(_escaped(_unescaped(text), _IN_PROSE) + (tag[0] if tag else "") for text, tag in pieces)
    return _escaped(value, {"text": _IN_TITLES, "prose": _IN_PROSE}.get(value_type, _IN_ATTRIBUTES))


def decode(value_type: str, literal: str) -> str:
    """What people type into VIVO's forms is stored unencoded, so a stray `<` or `&` is taken as text."""
    return formatted(literal) if value_type == "formatted" else plain(literal)


def shows_wrongly(value_type: str, text: str) -> bool:
    """Whether a page would garble the text if it stood there unencoded."""
    if encode(value_type, text) == text:
        return False
    if value_type == "formatted":
        return formatted(text) != text or any(shows_wrongly("prose", _ENTITY.sub("", t)) for t, _ in _pieces(text))
    return encode("text" if value_type == "prose" else value_type, text) != text


def plain(marked_up: str) -> str:
    """The text of some HTML, without its formatting."""
    pieces = _pieces(_UNSEEN.sub("", marked_up))
    return _one_line("".join(_unescaped(text) + " " * _parts_words(tag) for text, tag in pieces))


def formatted(marked_up: str) -> str:
    """Only `EDITOR_TAGS` stay, in balance. Text is escaped only where it would be taken for markup the next time."""
    for _ in range(4):  # mending badly nested tags can leave more to mend
        before, marked_up = marked_up, _sanitized(marked_up)
        if marked_up == before:
            break
    return marked_up


def with_paragraphs(text: str) -> str:
    """Blank lines part paragraphs, unless tags do. A lone line break counts after a sentence or before a bullet."""
    if any(tag["block"] for tag in _TAG.finditer(text)):
        return text
    paragraphs: list[list[str]] = [[]]
    for line in map(str.strip, text.splitlines()):
        if not line:
            paragraphs.append([])
            continue
        lines = paragraphs[-1]
        if lines and (lines[-1][-1] in ".!?:" or line[0] in "-*•"):
            lines[-1] += "<br>"
        lines.append(line)
    texts = [" ".join(lines) for lines in paragraphs if lines]
    return " ".join(f"<p>{text}</p>" for text in texts) if len(texts) > 1 else "".join(texts)


def _sanitized(marked_up: str) -> str:
    if "<" not in marked_up and "&" not in marked_up:
        return marked_up
    pieces = _pieces(_UNSEEN.sub("", marked_up))
    clean = _SANITIZER.clean("".join(html.escape(_unescaped(text)) + _editor_tag(tag) for text, tag in pieces))
    clean = re.sub(r"<p>\s*</p>", " ", clean)
    return _one_line("".join(_as_text(_unescaped(text)) + (tag[0] if tag else "") for text, tag in _pieces(clean)))


def _web_link(_tag: str, _attribute: str, address: str) -> str | None:
    try:
        return url("%20".join(address.split()))
    except Refused:
        return None


_SANITIZER = nh3.Cleaner(
    tags=EDITOR_TAGS,
    attributes={"*": set(), "a": {"href"}},
    attribute_filter=_web_link,
    url_schemes={"http", "https"},
    link_rel=None,
)


def _pieces(marked_up: str) -> list[tuple[str, re.Match[str] | None]]:
    """Each stretch of text, with the tag that ends it."""
    pieces: list[tuple[str, re.Match[str] | None]] = []
    start = 0
    for tag in _TAG.finditer(marked_up):
        pieces.append((marked_up[start : tag.start()], tag))
        start = tag.end()
    return [*pieces, (marked_up[start:], None)]


def _editor_tag(tag: re.Match[str] | None) -> str:
    """A heading or another block that the editor lacks becomes a paragraph."""
    if tag and tag["name"].lower() in EDITOR_TAGS:
        return tag[0]
    if tag and tag["block"]:
        return "</p> " if tag[0][1] == "/" else " <p>"
    return " " * _parts_words(tag)


def _parts_words(tag: re.Match[str] | None) -> bool:
    return bool(tag and (tag["block"] or tag["name"].lower() in ("td", "th")))


def _as_text(text: str) -> str:
    text = _ENTITY.sub(lambda found: found[0] if _character(found) == found[0] else "&amp;" + found[0][1:], text)
    return re.sub(r"(?i)<(?=!--|script|style)", "&lt;", _TAG.sub(lambda tag: "&lt;" + tag[0][1:], text))


def _escaped(text: str, special: re.Pattern[str]) -> str:
    return _HANDLER.sub(r"\1&#61;", special.sub(lambda found: html.escape(found[0]), text))


def _unescaped(text: str) -> str:
    return _INVISIBLE.sub("", _ENTITY.sub(_character, text))


def _character(entity: re.Match[str]) -> str:
    return html.unescape(entity[0]) if entity[0][1] == "#" else html5.get(entity[0][1:], entity[0])


def _one_line(text: str) -> str:
    return unicodedata.normalize("NFC", " ".join(text.split()))
