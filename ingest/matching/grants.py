"""Matches grants by local id, by funder and award number where that is a real one, and by title, team and dates."""

from ingest.matching.decisions import decide, rank
from ingest.matching.job import Job, input_sql
from ingest.matching.linkage import Linkage
from ingest.matching.markup import strip_markup
from ingest.matching.model import Field, Level, Rarity, load_model
from ingest.matching.organizations.wording import stems
from ingest.pipeline.tables import Tables

TEXTS = ("title", "funder", "funder_id", "award_number", "local_id", "start", "end")
MOST_SHARING = 50  # a title or number that more known grants have picks none of them out

LABEL = r"^(GRANT|AWARD|CONTRACT|AGREEMENT)?\W*(NO\b|NUMBER|#)?"
# Years, dates and rows of nines, as typed where a form demands a number.
FILLER = r"([A-Z]{2,}\W*)*(19|20)\d\d(\W+(19|20)?\d\d)?(\W+[A-Z]+)*|(9\W*)+|\d\d?/\d\d?/\d+"
# One number has many spellings: 5R01HL056921-09 and R01 HL 56921; NSF 0420766 MCB and MCB-0420766.
AWARD = r"""case
    when not regexp_matches(written, '\d.*\d.*\d') or not regexp_matches(written, '[1-9]')
        or regexp_full_match(written, $filler) then null
    when regexp_matches(written, '^(NIH\W*)?(\d\W*)?[A-Z][A-Z\d]\d\W*[A-Z]{2}\W*\d{5,6}(\D|$)|^[A-Z]{2}\W*\d{6}$')
        then regexp_extract(written, '([A-Z]{2})\W*\d{5,6}', 1)
            || lpad(regexp_extract(written, '[A-Z]{2}\W*(\d{5,6})', 1), 6, '0')
    when regexp_full_match(written, '([A-Z]{2,4}\W*){0,2}\d{7}(\W+[A-Z]{2,4})?') then regexp_extract(written, '\d{7}')
    else regexp_replace(written, '[^\pL\pN]', '', 'g') end"""

IDENTIFIER_KEYS = ["['l' || local_id, 'a' || award]"]
OTHER_KEYS = ["['t' || opening, 'd' || title || start]", "['i' || person || ' ' || start for person in investigators]"]

SAME_FUNDER = """(coalesce(funder_id_l = funder_id_r, false) or funder_words_l = funder_words_r
    or funder_words_l = funder_initials_r or funder_initials_l = funder_words_r)"""
OVERLAP = "len(list_intersect(words_l, words_r)) / greatest(len(words_l), len(words_r))"
SAME_TITLE = "title_l = title_r"
CUT_TITLE = (
    "least(length(title_l), length(title_r)) > 30 and (starts_with(title_l, title_r) or starts_with(title_r, title_l))"
)

FIELDS = (
    Field(
        "local id",
        [Level("same local id", "local_id_l = local_id_r", 16), Level("differs", "local_id_l <> local_id_r", -16)],
    ),
    Field(
        "award number",
        [
            Level("agrees, but covers several grants", "award_l = award_r and greatest(sharing_l, sharing_r) > 2", 1),
            Level(
                "agrees, but the title does not",
                f"award_l = award_r and {SAME_FUNDER} and {OVERLAP} < 0.2 and length(award_l) < 7",
                3,
            ),
            Level("same number from the same funder", f"award_l = award_r and {SAME_FUNDER}", 12),
            Level("agrees", "award_l = award_r and length(award_l) > 6", 9),
            Level("agrees, but is short", "award_l = award_r", 2),
            Level("one extends the other", "starts_with(award_l, award_r) or starts_with(award_r, award_l)"),
            Level("differs", "award_l <> award_r", -12),
        ],
    ),
    Field(
        "funder",
        [
            Level("agrees", SAME_FUNDER, 1, Rarity("funder", 2**-4, 0.25)),
            Level("differs", "funder_id_l <> funder_id_r or funder_words_l <> funder_words_r", -5),
        ],
    ),
    Field(
        "title",
        [
            Level("agrees, but is short or common", f"{SAME_TITLE} and (len(words_l) < 4 or namesakes_r > 3)", 0),
            Level("agrees", SAME_TITLE, 7),
            Level("nearly agrees", f"{CUT_TITLE} or {OVERLAP} >= 0.8", 3),
            Level("partly agrees", f"{OVERLAP} >= 0.4", -1),
            Level("differs", f"{OVERLAP} < 0.4", -5),
        ],
    ),
    Field(
        "investigators",
        [
            Level("one or more in common", "list_has_any(investigators_l, investigators_r)", 2),
            Level("differ", "len(investigators_l) > 0 and len(investigators_r) > 0", -3),
        ],
    ),
    Field(
        "start",
        [
            Level("same day", "start_l = start_r and length(start_l) > 7", 3),
            Level("same year", "start_year_l = start_year_r", 1),
            Level("differs", "start_year_l <> start_year_r", -6),
        ],
    ),
    Field("end", [Level("agrees", "end_date_l = end_date_r", 1), Level("differs", "end_year_l <> end_year_r", -1)]),
)


def match(db: Tables, job: Job) -> None:
    if not job.has_known(db):
        return
    _read(db, job.incoming, "m_incoming")
    _read(db, job.known, "m_known")
    if _prepare(db, IDENTIFIER_KEYS if job.identifiers_only else IDENTIFIER_KEYS + OTHER_KEYS):
        model = load_model(job.kind, FIELDS, job.models)
        job.predict(db, Linkage(model, ("m_incoming", "m_known")))
        rank(db, job)
        decide(db, job, model)


def _read(db: Tables, table: str | None, into: str) -> None:
    db.make(into, input_sql(db, table, TEXTS, ["investigators"]))
    strip_markup(db, into, "title", "funder")
    funders = (
        (name, stems(name)) for name in db.column(f"select distinct funder from {into} where funder is not null")
    )
    db.load(
        "m_funders",
        "funder varchar, funder_words varchar, funder_initials varchar",
        ((name, " ".join(words), "".join(word[0] for word in words)) for name, words in funders),
    )
    db.make(
        into,
        rf"""with cleaned as (
            select row_number() over () as n, * replace (fold(title) as title,
                    if(regexp_matches(local_id, '[1-9]'), ltrim(upper(local_id), '0'), null) as local_id),
                trim(regexp_replace(regexp_replace(upper(award_number), '\p{{Pd}}', '-', 'g'), '{LABEL}', ''), ' .:')
                    as written
            from {into} left join m_funders using (funder))
        select *, left(title, 30) as opening, list_distinct(string_split(title, ' ')) as words,
            nullif(regexp_extract(start, '\d{{4}}'), '') as start_year,
            nullif(regexp_extract("end", '\d{{4}}'), '') as end_year,
            count(distinct left(title, 30)) over (partition by award, coalesce(funder_id, funder_words)) as sharing,
            count(distinct id) over (partition by title) as namesakes,
            (count(*) over (partition by coalesce(funder_id, funder_words)) + 2) / (count(*) over () + 32) as tf_funder
        from (select *, {AWARD} as award from cleaned)""",
        filler=FILLER,
    )


def _prepare(db: Tables, by: list[str]) -> bool:
    """Leaves in m_incoming and m_known the grants that share a key, with their `keys`."""
    keyed = f"select distinct n, unnest(flatten([{', '.join(by)}])) as key from"
    found = db.make(
        "m_shared",
        f"""select key from ({keyed} m_known) semi join ({keyed} m_incoming) using (key)
        group by key having count(*) <= {MOST_SHARING}""",
    )
    for table, sign in (("m_incoming", ""), ("m_known", "-")) if found else ():
        db.make(
            table,
            f"""select {sign}row_number() over (order by id, title, award) as unique_id, * exclude (n, "end"),
                "end" as end_date
            from {table} join (
                select n, list(key) as keys from ({keyed} {table}) semi join m_shared using (key)
                group by n) using (n)""",
        )
    return bool(found)
