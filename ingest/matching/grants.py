"""Matches grants by local id, by funder and award number where that is a real one, and by title, team and dates."""

from ingest.matching.decisions import decide, rank
from ingest.matching.job import Job, input_sql
from ingest.matching.markup import strip_markup
from ingest.matching.model import Field, Level, load_model
from ingest.matching.organizations.wording import stems
from ingest.matching.scoring import score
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

SAME_FUNDER = """coalesce(a.funder_id = b.funder_id, false) or a.funder_words = b.funder_words
    or a.funder_words = b.funder_initials or a.funder_initials = b.funder_words"""
SAME_TITLE = "a.title = b.title"
CUT_TITLE = "least(length(a.title), length(b.title)) > 30 and (a.title ^@ b.title or b.title ^@ a.title)"

FIELDS = (
    Field(
        "local id",
        [Level("same local id", "a.local_id = b.local_id", 16), Level("differs", "a.local_id <> b.local_id", -16)],
    ),
    Field(
        "award number",
        [
            Level("agrees, but covers several grants", "a.award = b.award and greatest(a.sharing, b.sharing) > 2", 1),
            Level(
                "agrees, but the title does not",
                "a.award = b.award and same_funder and overlap < 0.2 and length(a.award) < 7",
                3,
            ),
            Level("same number from the same funder", "a.award = b.award and same_funder", 12),
            Level("agrees", "a.award = b.award and length(a.award) > 6", 9),
            Level("agrees, but is short", "a.award = b.award", 2),
            Level("one extends the other", "a.award ^@ b.award or b.award ^@ a.award"),
            Level("differs", "a.award <> b.award", -12),
        ],
    ),
    Field(
        "funder",
        [
            Level("agrees", "same_funder", 1),
            Level("differs", "a.funder_id <> b.funder_id or a.funder_words <> b.funder_words", -5),
        ],
    ),
    Field(
        "title",
        [
            Level("agrees, but is short or common", f"{SAME_TITLE} and (len(a.words) < 4 or b.namesakes > 3)", 0),
            Level("agrees", SAME_TITLE, 7),
            Level("nearly agrees", f"{CUT_TITLE} or overlap >= 0.8", 3),
            Level("partly agrees", "overlap >= 0.4", -1),
            Level("differs", "overlap < 0.4", -5),
        ],
    ),
    Field(
        "investigators",
        [
            Level("one or more in common", "list_has_any(a.investigators, b.investigators)", 2),
            Level("differ", "len(a.investigators) > 0 and len(b.investigators) > 0", -3),
        ],
    ),
    Field(
        "start",
        [
            Level("same day", "a.start = b.start and length(a.start) > 7", 3),
            Level("same year", "a.start_year = b.start_year", 1),
            Level("differs", "a.start_year <> b.start_year", -6),
        ],
    ),
    Field("end", [Level("agrees", 'a."end" = b."end"', 1), Level("differs", "a.end_year <> b.end_year", -1)]),
)


def match(db: Tables, job: Job) -> None:
    if not job.has_known(db):
        return
    _read(db, job.incoming, "m_incoming")
    _read(db, job.known, "m_known")
    if _pair(db, IDENTIFIER_KEYS if job.identifiers_only else IDENTIFIER_KEYS + OTHER_KEYS):
        model = load_model(job.kind, FIELDS, job.models)
        score(db, model, "m_pairs")
        outcomes = ", ".join(field.column for field in FIELDS)
        best = f"row_number() over (partition by id, match order by weight desc, {outcomes}) = 1"
        db.make("m_scored", f"from m_scored qualify {best}")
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
            count(distinct id) over (partition by title) as namesakes
        from (select *, {AWARD} as award from cleaned)""",
        filler=FILLER,
    )


def _pair(db: Tables, by: list[str]) -> bool:
    """Makes m_pairs of the incoming `a` and known `b` that share a key."""
    keys = ", ".join(by)
    db.make(
        "m_pairs",
        f"""with mine as (select n, unnest(flatten([{keys}])) as key from m_incoming),
        theirs as (
            from (select n, unnest(flatten([{keys}])) as key from m_known) where key is not null
            qualify count(*) over (partition by key) <= {MOST_SHARING}),
        met as (select distinct mine.n as one, theirs.n as other from mine join theirs using (key))
        select a.id, b.id as match, a, b, {SAME_FUNDER} as same_funder,
            len(list_intersect(a.words, b.words)) / greatest(len(a.words), len(b.words)) as overlap
        from met join m_incoming a on a.n = one join m_known b on b.n = other""",
    )
    return db.has("from m_pairs")
