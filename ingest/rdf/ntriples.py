"""Reads N-Triples and N-Quads in DuckDB. Plain lines are cut at their spaces; the others are parsed in full."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb

from ingest.blocks import MAX_LINE_BYTES, line_blocks
from ingest.errors import InputError
from ingest.pipeline.sql import exact_file
from ingest.pipeline.tables import Tables, quoted

XSD_STRING = "^^<http://www.w3.org/2001/XMLSchema#string>"

# These patterns mean the same to Python and to DuckDB.
_TAG = r"@[A-Za-z]+(?:-+[A-Za-z0-9]+)*"
_BLANK = r'_:[^\s<>"#]*[^\s<>"#.]'
_PLAIN_IRI = r'<[^ <>"\\]+>'
_PLAIN_NODE = rf"(?:{_PLAIN_IRI}|_:[\w-]+)"
_PLAIN_LITERAL = rf'"(?:[^"\\]|\\["\\nr])*"(?:{_TAG}|\^\^{_PLAIN_IRI})?'
PLAIN = rf"{_PLAIN_NODE} {_PLAIN_IRI} (?:{_PLAIN_NODE}|{_PLAIN_LITERAL})(?: {_PLAIN_IRI})? \."

# Production holds IRIs with spaces and quotes, and DOIs with a pair of angle brackets.
_IRI = r'<(?:[^<>"](?:[^<>]|[^<>\s]<[^<>\s]*>)*)?>'
_NODE = rf"{_IRI}|{_BLANK}"
_ESCAPE = r"""\\(?:[tbnrf"'\\]|u[0-9A-Fa-f]{4}|U00(?:0[0-9A-Fa-f]|10)[0-9A-Fa-f]{4})"""
_LITERAL = rf'"(?:[^"\\]|{_ESCAPE})*"(?:{_TAG}|\^\^{_IRI})?'
STATEMENT = rf"\s*({_NODE})\s*({_IRI})\s*({_NODE}|{_LITERAL})\s*({_NODE})?\s*\.\s*(?:#.*)?"
NO_STATEMENT = r"\s*(?:#.*)?"

_LETTERS = {"t": "\t", "b": "\b", "n": "\n", "r": "\r", "f": "\f"}
_KEPT_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "\n": "\\n", "\r": "\\r"})
_BATCH = 200_000


def lines_of(path: Path) -> str:
    """SQL for the table of a file's lines, in the column `line`."""
    name = exact_file(path.absolute())
    return f"""read_csv({name}, columns = {{'line': 'varchar'}}, delim = '\x01\x02\x03\x04', quote = '',
        escape = '', header = false, auto_detect = false, compression = 'none', hive_partitioning = false,
        strict_mode = false, max_line_size = {MAX_LINE_BYTES}, buffer_size = {MAX_LINE_BYTES})"""


def parse_lines(db: Tables, lines: str, into: str, origin: Path) -> None:
    """Makes `into(g, s, p, o)` from the table `lines`, whose other columns are kept.

    A fault is traced to its line in the file `origin`.
    """
    with faults_traced(origin):
        _cut_plain_lines(db, lines, into)
    db.make(
        "odd_statements",
        f"""
        select * exclude (terms) replace (terms.g as g, terms.s as s, terms.p as p, terms.o as o) from (
            select *, regexp_extract(o, $pattern, ['s', 'p', 'o', 'g']) as terms from {into}
            where s is null and not regexp_full_match(o, $nothing))""",
        pattern=f"^{STATEMENT}$",
        nothing=NO_STATEMENT,
    )
    if db.has("from odd_statements where coalesce(s, '') = ''"):
        db.drop(into, "odd_statements")
        raise first_fault(origin)
    db.run(f"delete from {into} where s is null")
    _add_odd_statements(db, into)


@contextmanager
def faults_traced(origin: Path) -> Iterator[None]:
    """Explains DuckDB's refusal of a file's lines."""
    try:
        yield
    except (duckdb.InvalidInputException, duckdb.IOException) as error:
        raise first_fault(origin) from error


def first_fault(path: Path) -> InputError:
    """Names the first line that is no statement. DuckDB reads in parallel, so it does not count lines."""
    valid = re.compile(f"\ufeff?(?:{STATEMENT}|{NO_STATEMENT})", re.ASCII)
    lines = (line for block in line_blocks(path) for line in block.splitlines())
    for number, line in enumerate(lines, 1):
        try:
            if not valid.fullmatch(text := line.decode()):
                return InputError(f"{path}, line {number}: the statement is cut off or malformed: {text[:200]!r}")
        except UnicodeDecodeError:
            return InputError(f"{path}, line {number}: the text is cut off or not UTF-8.")
    return InputError(f"{path} cannot be read as one RDF statement a line. Check that all its lines end alike.")


def _bare(term: str) -> str:
    """SQL for the term without an IRI's brackets or a string's datatype."""
    return f"""case when starts_with({term}, '<') then substr({term}, 2, length({term}) - 2)
        when ends_with({term}, '"{XSD_STRING}') then left({term}, -{len(XSD_STRING)}) else {term} end"""


def _cut_plain_lines(db: Tables, lines: str, into: str) -> None:
    """Any other line is left whole in `o`, with a null `s`."""
    db.make(
        into,
        f"""with cut as (
            select *, regexp_full_match(line, {quoted(PLAIN)}) as plain, string_split(line, ' ') as words
            from {lines} where line is not null
        ), placed as (
            select *, len(words) > 4 and starts_with(words[-2], '<') and not contains(words[-2], '"') as is_quad
            from cut
        ), terms as (
            select *, words[1] as s, words[2] as p, case when is_quad then words[-2] else '' end as g,
                case when len(words) = 4 + is_quad::int then words[3]
                else substr(line, length(s) + length(p) + 3,
                    length(line) - length(s) - length(p) - length(g) - is_quad::int - 4) end as o
            from placed
        )
        select {_bare("g")} as g, case when plain then {_bare("s")} end as s, {_bare("p")} as p,
            case when plain then {_bare("o")} else line end as o,
            * exclude (line, plain, words, is_quad, g, s, p, o)
        from terms""",
    )


def _add_odd_statements(db: Tables, into: str) -> None:
    db.make(
        "escaped_terms",
        r"""select distinct term from (select unnest([g, s, p, o]) as term from odd_statements)
        where contains(term, '\')""",
    )
    db.load("resolved_terms", "term varchar, resolved varchar")
    for batch in _escaped_terms(db):
        db.append("resolved_terms", "term varchar, resolved varchar", [(term, resolved(term)) for term in batch])
    resolve = "coalesce((select resolved from resolved_terms where term = {0}), {0}, '') as {0}"
    db.run(f"""
        insert into {into} select * replace ({", ".join(f"{_bare(column)} as {column}" for column in "gspo")})
        from (select * replace ({", ".join(map(resolve.format, "gspo"))}) from odd_statements)""")
    db.drop("odd_statements", "escaped_terms", "resolved_terms")


def _escaped_terms(db: Tables) -> Iterator[list[str]]:
    for start in range(0, db.value("select count(*) from escaped_terms"), _BATCH):
        yield db.column(f"select term from escaped_terms where rowid >= {start} and rowid < {start + _BATCH}")


def resolved(term: str) -> str:
    """The term with no escapes but those that tables keep."""
    if literal := re.fullmatch(r'"((?:[^"\\]|\\.)*+)"(.*)', term):
        return f'"{unescaped(literal[1]).translate(_KEPT_ESCAPES)}"{unescaped(literal[2])}'
    return unescaped(term)


def unescaped(text: str) -> str:
    def character(escape: re.Match[str]) -> str:
        letter, digits = escape[0][1], escape[0][2:]
        return chr(int(digits, 16)) if digits else _LETTERS.get(letter, letter)

    # Java writes a character beyond U+FFFF as two escapes. Half of such a pair becomes U+FFFD.
    return re.sub(_ESCAPE, character, text).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
