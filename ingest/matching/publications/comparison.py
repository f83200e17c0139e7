"""What is compared in two records of a work."""

from ingest.matching.markup import strip_markup
from ingest.matching.model import Field, Level
from ingest.tables import Tables

SMALL_WORDS = "a an and at by de der des die du et for from in la le of on the to und with".split()
EDITORIAL_WORDS = """about abstract abstracts acknowledgement acknowledgements acknowledgments afterword announcement
    announcements author authors back board book books brief call chair chairs chief column comment commentary comments
    conclusion conclusions contents correction correspondence corrigendum cover discussion editor editorial editors
    erratum foreword front guest index introduction issue letter letters matter meeting message news note notes
    obituary papers preface president presidents remarks reply report response review reviewers reviews section special
    table this untitled vice welcome""".split()
VENUE_FILLERS = [*SMALL_WORDS, *"annual proc proceedings appear th st nd rd vol volume pp pages unknown".split()]

# Items that repeat the title of the work that they are about.
NOTICE = (
    r"^(errat(um|a)|corrigend(um|a)|(author |publisher )?corrections?( to| for|\s*[:.-])|addendum|retraction( note| of"
    r"| notice|\s*:)|expression of concern|(authors?.{0,2} )?(reply|response to (comment|letter|[\W]))|comments? on|re:)"
    r"|[(\[:.-] ?(erratum|corrigendum|correction|retraction|(authors?.{0,2} )?reply)\W*$|\(vol\.? \d+, pg"
)
NUMERALS = {"i": "1", "ii": "2", "iii": "3", "iv": "4", "v": "5", "one": "1", "two": "2", "three": "3", "four": "4"}

# Unknown for a record that does not say where it appeared.
PREPRINT = r"""case when regexp_matches(described, 'preprint|rxiv|ssrn|research square|^corr\b|posted content') then true
    when regexp_matches(doi, '^10\.(48550/|21203/|2139/|20944/|26434/|1101/(\d{6}|20\d\d\.))')
        then if(venue is null, true, null)
    when len(venue_words) > 0 or doi is not null then false end"""
FORM = r"""case
    when regexp_matches(described, 'thesis\b|dissertation|\btech(nical)? rep|working paper|manuscript')
        and not regexp_matches(described, 'synthesis') then 'report'
    when regexp_matches(described, '\b(conf|conference|symp|symposium|workshop|congress)\b') then 'conference'
    when regexp_matches(described, '\b(j|journal|trans|transactions|letters)\b') then 'journal' end"""

SAME_TITLE = "a.letters = b.letters"
NEAR_TITLE = "a_only + b_only = 0"
OTHER_TITLE = "least(a_only, b_only) > 0 and a_only + b_only > 0.3 * (len(a.words) + len(b.words))"
OTHER_IDENTIFIER = "(a.doi <> b.doi or a.pmid <> b.pmid)"
OTHER_PART = "not list_has_all(a.numbers, b.numbers) and not list_has_all(b.numbers, a.numbers)"
SAME_PAGES = "a.first_page = b.first_page and a.first_page > 1"
ONE_CONFERENCE = "venues >= 0.75 and 'conference' in (a.form, b.form) and not (a.called_journal or b.called_journal)"
OTHER_FORM = f"a.form <> b.form and venues_both_ways < 0.6 and ({SAME_PAGES}) is not true"
APART = f"{OTHER_IDENTIFIER} or a.notice <> b.notice or {OTHER_PART}"

FIELDS = (
    Field(
        "DOI",
        [
            Level("differs", "a.doi <> b.doi", -12),
            Level(
                "shared by different items, as by a book's chapters",
                """a.doi = b.doi and least(a_only, b_only) > 0 and (a.first_page = b.first_page and names > 0) is not true
                and (a.first_page <> b.first_page or names = 0 or a.titles_of_doi > 2)""",
                -4,
            ),
            Level("same DOI", "a.doi = b.doi", 14),
        ],
    ),
    Field("PMID", [Level("differs", "a.pmid <> b.pmid", -14), Level("same PMID", "a.pmid = b.pmid", 24)]),
    Field(
        "title",
        [
            Level("agrees, but is a common one", f"{NEAR_TITLE} and (a.generic or b.generic)", -4),
            Level("agrees, but is short", f"{NEAR_TITLE} and least(len(a.words), len(b.words)) < 4", 1),
            Level("agrees", SAME_TITLE, 4),
            Level("agrees but for spelling", NEAR_TITLE, 3),
            Level(
                "one is a common title within the other", "least(a_only, b_only) = 0 and (a.generic or b.generic)", -6
            ),
            Level("one has a word or two more", "least(a_only, b_only) = 0 and a_only + b_only <= 2", 0),
            Level("one has several words more", "least(a_only, b_only) = 0", -1),
            Level("differs", OTHER_TITLE, -12),
            Level("a word differs", "a_only + b_only = 2", -3),
            Level("some words differ", "a_only + b_only > 2", -5),
        ],
    ),
    Field("number in the title", [Level("differs", OTHER_PART, -8)]),
    Field("notice", [Level("only one is an erratum, comment or reply", "a.notice <> b.notice", -14)]),
    Field(
        "authors",
        [
            Level("agree", "names >= 0.8 and len(a.names) > 1 and len(b.names) > 1", 2),
            Level("mostly agree", "names >= 0.6", 1),
            Level("some agree", "names > 0", -1),
            Level("differ, though the pages agree", f"names = 0 and {SAME_PAGES}", -3),
            Level("differ", "names = 0", -9),
        ],
    ),
    Field(
        "year",
        [
            Level("agrees", "a.year = b.year", 1),
            Level("differs, though the pages agree", f"a.year <> b.year and {SAME_PAGES}", -2),
            Level("one apart, at one conference", f"abs(a.year - b.year) = 1 and {ONE_CONFERENCE}", -3),
            Level("one apart", "abs(a.year - b.year) = 1", -4),
            Level("differs", "a.year <> b.year", -7),
        ],
    ),
    Field(
        "venue",
        [
            Level(
                "only one is called a journal",
                "venues >= 0.4 and venues_both_ways < 1 and a.called_journal <> b.called_journal",
                -2,
            ),
            Level("agrees", "venues >= 0.75", 1),
            Level("partly agrees", "venues >= 0.4", -1),
            Level("differs", "venues < 0.4", -3),
        ],
    ),
    Field(
        "form",
        [
            Level("only one is a preprint", "a.preprint <> b.preprint", -8),
            Level("conference, journal or report versions", OTHER_FORM, -6),
        ],
    ),
    Field(
        "volume",
        [
            Level("agrees", "a.volume = b.volume", 1),
            Level("differs, though the pages agree", f"a.volume <> b.volume and {SAME_PAGES}", -2),
            Level("differs", "a.volume <> b.volume", -7),
        ],
    ),
    Field(
        "issue",
        [
            Level("agrees", "a.issue = b.issue", 0.5),
            Level("differs, though the pages agree", f"a.issue <> b.issue and {SAME_PAGES}", -1),
            Level("differs", "a.issue <> b.issue", -7),
        ],
    ),
    Field(
        "pages",
        [
            Level("agree from first to last", f"{SAME_PAGES} and a.last_page = b.last_page and a.several_pages", 5),
            Level("start alike", SAME_PAGES, 3),
            Level(
                "partly agree",
                "abs(a.first_page::double - b.first_page) < 2 and a.several_pages or a.first_page = b.first_page or a.last_page = b.last_page",
                1,
            ),
            Level(
                "are numbered differently",
                "a.first_page <> b.first_page and (least(a.first_page, b.first_page) = 1 or greatest(a.first_page, b.first_page) > 20000)",
                -1,
            ),
            Level("differ", "a.first_page <> b.first_page", -6),
        ],
    ),
)


def compare(db: Tables) -> bool:
    """Makes m_pairs from m_candidates, with the two records as `a` and `b`. Pairs with nothing in common are dropped."""
    _describe(db)
    db.make(
        "m_pairs",
        f"""with close as materialized (
            select a, b from m_candidates join m_described a on a.n = one join m_described b on b.n = other
            where (a.known or b.known or a.id <> b.id) and (a.doi = b.doi or a.pmid = b.pmid or a.letters = b.letters
                or len(list_intersect(a.words, b.words)) >= 0.5 * least(len(a.words), len(b.words))
                or jaro_similarity(a.letters, b.letters) > 0.9
                or a.first_page = b.first_page and a.volume = b.volume and list_has_any(a.names, b.names)))
        select a.id, b.id as match, b.known, a, b,
            {_words_missing("a", "b")} as a_only, {_words_missing("b", "a")} as b_only,
            greatest({_names_found("a", "b")}, {_names_found("b", "a")}) as names,
            {_venue_found("a", "b")} as a_venue, {_venue_found("b", "a")} as b_venue,
            greatest(a_venue, b_venue) as venues, least(a_venue, b_venue) as venues_both_ways
        from close""",
    )
    return db.has("from m_pairs")


def _describe(db: Tables) -> None:
    """Makes m_described: the records that are in a pair, taken apart."""
    db.make("m_paired", "from m_works where n in (select unnest([one, other]) from m_candidates)")
    strip_markup(db, "m_paired", "authors", "venue")
    db.make(
        "m_described",
        rf"""with split as (
            select *, string_split(folded, ' ') as all_words, fold(venue) as folded_venue,
                concat_ws(' ', folded_venue, fold(type)) as described,
                fold(regexp_replace(authors, '(\p{{Ll}},?) \p{{Lu}}{{2,3}}(\||$)', '\1|', 'g')) as byline
            from m_paired)
        select n, id, known, doi, pmid, year, volume, issue, first_page, letters, venue,
            [w for w in regexp_extract_all(folded_venue, '\pL+') if not list_contains($fillers, w)] as venue_words,
            [w for w in all_words if not list_contains($small, w)] as words,
            [coalesce($numerals[list_position($spelled, w)], w) for w in all_words
                if regexp_full_match(w, '\d+') or list_contains($spelled, w)] as numbers,
            length(letters) < 6 or list_has_any($editorial, words) and list_has_all($editorial || venue_words, words)
                or count(distinct year) over (partition by letters) > 4 and len(words) < 5 as generic,
            regexp_matches(regexp_replace(lower(title), '\[(erratum|retraction) (appears )?in.*', ''), $notice) as notice,
            count(distinct left(letters, 12)) over (partition by doi) as titles_of_doi,
            list_distinct([w for w in string_split(byline, ' ')
                if length(w) > 1 and w not in ('and', 'et', 'al', 'jr', 'anonymous', 'unknown')]) as names,
            array_to_string([w[1] for w in venue_words], '') as initials, {FORM} as form,
            {PREPRINT} as preprint, list_has_any(venue_words, ['j', 'journal']) as called_journal,
            nullif(right(regexp_extract(pages, '\d\D+(\d+)', 1), 2), '') as last_page,
            not ends_with(first_page::varchar, last_page) as several_pages
        from split""",
        small=SMALL_WORDS,
        editorial=EDITORIAL_WORDS,
        fillers=VENUE_FILLERS,
        notice=NOTICE,
        spelled=list(NUMERALS),
        numerals=list(NUMERALS.values()),
    )


def _words_missing(one: str, other: str) -> str:
    """How many words of one title the other lacks, even when misspelt, split or run together."""
    return f"""case when {one}.letters = {other}.letters then 0 when {other}.letters is not null then len([
        w for w in {one}.words if not list_contains({other}.words, w) and not (length(w) > 2 and contains({other}.letters, w))
            and not (length(w) > 4 and len([v for v in {other}.words if v[1] = w[1]
                and damerau_levenshtein(v, w) <= if(length(w) > 7, 2, 1) and v[:5] || w[:5] not in ('hyperhypo', 'hypohyper')]) > 0)]) end"""


def _names_found(one: str, other: str) -> str:
    return f"""case when len({one}.names) > 0 and len({other}.names) > 0 then len([
        w for w in {one}.names if list_contains({other}.names, w)
            or length(w) > 4 and len([v for v in {other}.names if jaro_winkler_similarity(v, w) > 0.92]) > 0
        ]) / len({one}.names) end"""


def _venue_found(one: str, other: str) -> str:
    """The share of one venue's words that the other has in full, shortened or as initials."""
    return f"""case when len({one}.venue_words) > 0 and len({other}.venue_words) > 0 then len([
        w for w in {one}.venue_words if length(w) > 2 and contains({other}.initials, w)
            or len([v for v in {other}.venue_words if starts_with(v, w) or starts_with(w, v) and (length(v) > 2 or v = 'j')
                or length(v) > 2 and v = {one}.initials]) > 0
        ]) / len({one}.venue_words) end"""
