"""Picks the pairs of works worth comparing. This step reads all of production, so it does as little as it can."""

from collections.abc import Sequence
from functools import reduce
from pathlib import Path

from ingest.matching.job import Job, input_sql
from ingest.matching.linkage import block
from ingest.matching.markup import strip_markup
from ingest.matching.publications.citations import split_citations
from ingest.model import values
from ingest.pipeline.tables import Tables

TEXTS = ("source", "type", "title", "venue", "year", "volume", "issue", "pages", "doi", "pmid")

# More records that share a key are cut into overlapping blocks of this size, so 5,000 editorials stay cheap.
BLOCK = 64
BLOCKING_RULE = {"blocking_rule": "l.keys = r.keys and not l.known", "arrays_to_explode": ["keys"]}

# What databases append to a title: "[French]", "[Erratum appears in ...]", "[Review] [40 refs]", a translation.
APPENDED_NOTE = r"(\S.{8,}?[^\w\[(-]) ?\[((?i:erratum|retract|comment|republished).*|[^\]]{3,}(\][\s.]*(\[.*)?)?)$"

# What may be a few names before the title, if it ends in a year or a stop. Only the other record's authors can tell.
OPENING = r"^([^:?]{0,80}\b(19|20)\d\d[a-z]? ?[.,)]|[^:?]{0,60}?\w\w ?[.:]) "
GARBLED_MARK = r"â ?(€\S?|\? ?\?)"  # a quotation mark or a dash whose UTF-8 was read as Windows-1252

GREEK = {"α": "alpha", "β": "beta", "γ": "gamma", "δ": "delta", "κ": "kappa"}  # some databases spell them out

IDENTIFIER_KEYS = ["'d' || stem", "'p' || pmid"]
OTHER_KEYS = [
    "'t' || letters",
    "'t' || whole_letters",
    "'b' || left(letters, 16)",
    "'b' || after_opening",
    "'e' || right(letters, 16)",
    r"'w' || nullif(regexp_extract(folded, '\w{7,} (\w{1,6} ){0,3}\w{6,}'), '')",  # survives clutter at both ends
    "'l' || list_bit_xor([hash(w) for w in string_split(folded, ' ') if strlen(w) > 6])",  # in any order
    "'v' || volume || ' ' || first_page || ' ' || year",
]
START_AND_YEAR = "'a' || left(letters, 6) || year"


def find_candidates(db: Tables, job: Job) -> bool:
    """Makes m_works, and m_candidates(one, other) with the numbers `n` of two of them, where `one` is incoming."""
    db.define(Path(values.__file__).with_name("meaning.sql"))
    _read_works(db, job.incoming, "m_works", known=False)
    if job.has_known(db):
        _add_known_works(db, job)
    keys = _keys_sql(job, f"{START_AND_YEAR} || left(lower(authors), 4)")
    db.make("m_works", "select row_number() over (order by known, id, letters) as n, * from m_works")
    if not db.make(
        "m_blocks",
        f"""with keyed as materialized (
            -- Numbers are quicker to group, and a clash only adds a candidate.
            select distinct n, known, hash(key) as key
            from (select n, known, unnest({keys}) as key from m_works) where key is not null),
        shared as (select key from keyed semi join (from keyed where not known) using (key)
            group by key having count(*) > 1),
        placed as (
            select n, m_works.known, key, count(*) over (partition by key) > {BLOCK} as is_large, row_number() over (
                partition by key order by year, volume, issue, first_page, letters, authors, id, m_works.known) as place
            from keyed semi join shared using (key) join m_works using (n))
        select n as unique_id, known, flatten(list(if(is_large,
            [hash(key, place // {BLOCK}), hash(key, -1 - (place + {BLOCK // 2}) // {BLOCK})], [key]))) as keys
        from placed group by n, known""",
    ):
        return False
    block(db, "m_blocks", BLOCKING_RULE, "m_candidates")
    return db.has("from m_candidates")


def _keys_sql(job: Job, last: str) -> str:
    return f"[{', '.join(IDENTIFIER_KEYS if job.identifiers_only else [*IDENTIFIER_KEYS, *OTHER_KEYS, last])}]"


def _add_known_works(db: Tables, job: Job) -> None:
    """Only those that could share a key with an incoming one are read in full."""
    _read_works(db, job.known, "m_outlines", known=True, lists=())
    keys = _keys_sql(job, START_AND_YEAR)
    db.make(
        "m_near",
        f"""select distinct id from (select id, unnest({keys}) as key from m_outlines)
        where key in (select unnest({keys}) from m_works)""",
    )
    db.make("m_near_rows", job.known_in_full("from m_near"))
    _read_works(db, "m_near_rows", "m_known_works", known=True)
    db.run("insert into m_works from m_known_works")


def _read_works(db: Tables, table: str | None, into: str, *, known: bool, lists: Sequence[str] = ("authors",)) -> None:
    authors = "nullif(array_to_string(authors, '|'), '')" if lists else "null::varchar"
    given = input_sql(db, table, TEXTS, lists)
    db.make("m_given", f"select id, {', '.join(TEXTS)}, {authors} as authors, null::varchar as citation from ({given})")
    strip_markup(db, "m_given", "title")
    spelled = reduce(lambda text, pair: f"replace({text}, '{pair[0]}', '{pair[1]}')", GREEK.items(), "title")
    spelled = f"regexp_replace({spelled}, '{GARBLED_MARK}', ' ', 'g')"
    db.run(f"update m_given set title = {spelled} where not is_ascii(title)")
    split_citations(db, "m_given")
    db.make(
        into,
        rf"""select *, replace(folded, ' ', '') as letters, replace(fold(citation), ' ', '') as whole_letters,
            unversioned(doi) as stem,
            if(opening is null, null, nullif(substr(letters, length(replace(opening, ' ', '')) + 1, 16), ''))
                as after_opening
        from (
            select id, {known} as known, source, type, title, citation, authors, venue, pages,
                fold(if(contains(title, '['), regexp_replace(title, '{APPENDED_NOTE}', '\1'), title)) as folded,
                if(coalesce(doi, pmid, pages) is null, fold(regexp_extract(title, '{OPENING}')), null) as opening,
                try_cast(regexp_extract(year, '(1[5-9]|20)\d\d') as integer) as year,
                {_number("volume")} as volume, {_number("pages")} as first_page,
                if(issue ilike 's%', null, {_number("issue")}) as issue,  -- a supplement's number is no issue
                nullif(rtrim(regexp_extract(lower(if(contains(doi, '%'), coalesce(try(url_decode(doi)), doi), doi)),
                    '10\.\d+/\S+'), '.,;'), '') as doi,
                {_number("pmid")} as pmid
            from m_given)""",
    )
    db.drop("m_given")


def _number(column: str) -> str:
    """The first number in a text column. Most hold nothing else, and a cast is quicker than a search."""
    found = rf"regexp_extract({column}, '[1-9]\d*')"
    return f"coalesce(nullif(try_cast({column} as ubigint), 0), try_cast({found} as ubigint))"
