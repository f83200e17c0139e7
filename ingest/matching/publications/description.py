"""Takes apart the records that are in a candidate pair: all that can be worked out from one record alone."""

# ruff: noqa: SIM905

from ingest.matching.markup import strip_markup
from ingest.pipeline.tables import Tables

SMALL_WORDS = """a an and at by de der des die du et for from in la le of on the to und with""".split()
EDITORIAL_WORDS = """about abstract abstracts acknowledgement acknowledgements acknowledgments afterword
    announcement announcements author authors back board book books brief call chair
    chairs chief column comment commentary comments conclusion conclusions contents
    correction correspondence corrigendum cover discussion editor editorial editors
    erratum foreword front guest index introduction issue letter letters matter meeting
    message news note notes obituary papers preface president presidents remarks reply
    report response review reviewers reviews section special table this untitled vice
    welcome address keynote invited plenary talk""".split()
# A title of these alone names no one deposit.
DEPOSIT_WORDS = """additional analysis appendix code data dataset datasets figure figures file files information
    material materials poster presentation raw replication results scripts slides software source supplement
    supplemental supplementary supporting tables""".split()
VENUE_FILLERS = """annual proc proceeding proceedings appear press forthcoming accepted submitted th st nd rd
    vol volume no pp pages unknown amp hellip""".split()
MOST_WORDS = 80  # of a title or a byline; comparing them takes time that grows with the square

# Items that repeat the title of the work that they are about.
NOTICE = "|".join(
    [
        r"^(errat(um|a)|corrigend(um|a)|addendum|expression of concern|comments? on|re:)",
        r"^(author |publisher )?corrections?( to| for|\s*[:.-])|^retraction( note| of| notice|\s*:)",
        r"^(authors?.{0,2} )?(reply|response by|response to (comment|letter|\W))",
        r"[(\[:.-] ?(erratum|corrigendum|correction|retraction|(authors?.{0,2} )?reply)\W*$|\(vol\.? \d+, pg",
    ]
)
NOTICE_ELSEWHERE = r"\[(erratum|retraction) (appears )?in.*"
PART = r"\b(part|pt) (\d|[ivx]+|[a-d]|one|two|three)\b|\b(ii|iii|iv)$"
NUMERALS = {"i": "1", "ii": "2", "iii": "3", "iv": "4", "v": "5", "one": "1", "two": "2", "three": "3", "four": "4"}

# Unknown for a record that does not say where it appeared.
PREPRINT = r"""case
    when regexp_matches(described, 'preprint|rxiv|ssrn|research square|^corr\b|posted content') then true
    when regexp_matches(doi, '^10\.(48550/|21203/|2139/|20944/|26434/|1101/(\d{6}|20\d\d\.))')
        then if(venue is null, true, null)
    when len(venue_words) > 0 or doi is not null then false end"""
FORM = r"""case
    when regexp_matches(described, 'thesis\b|dissertation|\btech(nical)? rep|working paper|manuscript')
        and not regexp_matches(described, 'synthesis') then 'report'
    when regexp_matches(described, '\b(conf|conference|symp|symposium|workshop|congress)\b') then 'conference'
    when regexp_matches(described, '\b(j|journal|trans|transactions|letters)\b') then 'journal' end"""

LIGATURE = "ff[il]?|f[il]"  # text copied from a PDF file loses them
RUN_OF_INITIALS = r"([a-zß-ÿ\x{100}-\x{24f}а-я],?) [A-ZÀ-ÞА-Я]{2,3}(\||$)"  # "Quaye MJ"
CUT_OFF = r"…|\.\.\.|hellip| (of|on|the|in|and|for)\W*$"
NO_NAMES = ["and", "et", "al", "jr", "anonymous", "unknown"]


def describe(db: Tables) -> None:
    """Makes m_described, with a record's number `n` from m_works.

    DuckDB works an alias out again wherever the same select uses it, so what is used twice is made in a subquery.
    """
    db.make("m_paired", "from m_works where n in (select unnest([one, other]) from m_candidates)")
    strip_markup(db, "m_paired", "authors", "venue")
    db.make(
        "m_described",
        rf"""with split as (
            select *, {_words_sql("folded", SMALL_WORDS)} as words,
                fold(regexp_replace(authors, '{RUN_OF_INITIALS}', '\1|', 'g')) as byline
            from m_paired),
        venues as ({_venues_sql()}),
        recurring as (select letters, true as recurs from m_paired group by all having count(distinct year) > 4),
        books as (select doi, count(distinct left(letters, 12)) as titles_of_doi from m_paired group by all)
        select n, id, known, source, year, volume, issue, first_page, {_pages_sql()},
            pmid, doi, stem, doi_series(doi) as series, titles_of_doi,
            try_cast(split_part(doi, '/zenodo.', 2) as bigint) as zenodo_number,
            venue_words, initials, venue_is_cut, called_journal, form, special_type, {PREPRINT} as preprint,
            {_title_sql()}, {_authors_sql()}
        from split join venues on venue is not distinct from given_venue and type is not distinct from given_type
        left join recurring using (letters) left join books using (doi)""",
    )


def _venues_sql() -> str:
    """Many records have the same venue, so each is read once."""
    return rf"""with folded as (
            select venue, type, fold(regexp_replace(venue, '\.\s?Conference:.*', '')) as folded_venue,
                fold(type) as folded_type
            from (select distinct venue, type from m_paired)),
        split as (
            select *, concat_ws(' ', folded_venue, folded_type) as described,
                [w for w in regexp_extract_all(folded_venue, '[^0-9 ]+')[:30]
                    if not list_contains({SMALL_WORDS + VENUE_FILLERS}, w)] as venue_words
            from folded)
        select venue as given_venue, type as given_type, described, venue_words, {FORM} as form,
            array_to_string([w[1] for w in venue_words], '') as initials,
            regexp_matches(venue, '{CUT_OFF}') as venue_is_cut,
            list_has_any(venue_words, ['j', 'journal']) as called_journal,
            if(folded_type in ('document', 'article', 'academicarticle'), null, folded_type) as special_type
        from split"""


def _pages_sql() -> str:
    return r"""regexp_extract(pages, '\d\D+(\d+)', 1) as ending,
        try_cast(left(first_page::varchar, greatest(length(first_page::varchar) - length(ending), 0))
            || nullif(ending, '') as hugeint) as last_page,
        last_page - first_page between 3 and 80 as several_pages"""


def _title_sql() -> str:
    editorial = "|".join(EDITORIAL_WORDS)
    numerals = " ".join(f"when '{word}' then '{number}'" for word, number in NUMERALS.items())
    return rf"""letters, whole_letters, regexp_replace(letters, '{LIGATURE}', '', 'g') as unligated,
        words, len(words) as word_count, string_split(opening, ' ') as opening, after_opening,
        [case w {numerals} else w end for w in string_split(folded, ' ')[:{MOST_WORDS}]
            if regexp_full_match(w, '\d+|{"|".join(NUMERALS)}')] as numbers,
        case when length(letters) < 6 or recurs and len(words) < 5 then true
            when regexp_matches(folded, '(^| )({editorial})( |$)') then len([w for w in words
                if not regexp_full_match(w, '{editorial}|s') and list_contains(venue_words, w) is not true]) = 0
            when letters is not null then false end as generic,
        regexp_full_match(folded, '(({"|".join(SMALL_WORDS + DEPOSIT_WORDS)})( |$))+') as names_no_deposit,
        regexp_matches(regexp_replace(lower(title), '{NOTICE_ELSEWHERE}', ''), '{NOTICE}') as notice,
        regexp_matches(folded, '{PART}') as has_part"""


def _authors_sql() -> str:
    """`monograms` has the two initials of each of the first authors, whichever way round the name is written."""
    people = "[string_split(trim(author), ' ') for author in string_split(lower(authors), '|')[:3]]"
    return f"""byline, list_distinct([w for w in {_words_sql("byline", NO_NAMES)} if length(w) > 1]) as names,
        array_to_string([least(name[1][1], name[-1][1]) || greatest(name[1][1], name[-1][1])
            for name in {people} if len(name) > 1], '') as monograms"""


def _words_sql(text: str, without: list[str]) -> str:
    return f"[w for w in string_split({text}, ' ')[:{MOST_WORDS}] if not list_contains({without}, w)]"
