"""Takes the records of candidate pairs apart, and measures how alike their parts are."""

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
    welcome""".split()
# A title of these alone names no one deposit.
DEPOSIT_WORDS = """additional analysis appendix code data dataset datasets figure figures file files information
    material materials poster presentation raw replication results scripts slides software source supplement
    supplemental supplementary supporting tables""".split()
VENUE_FILLERS = SMALL_WORDS + "annual proc proceedings appear th st nd rd vol volume pp pages unknown".split()
MOST_WORDS = 80  # of a title or a byline; comparing them takes time that grows with the square

# Items that repeat the title of the work that they are about.
NOTICE = "|".join(
    [
        r"^(errat(um|a)|corrigend(um|a)|addendum|expression of concern|comments? on|re:)",
        r"^(author |publisher )?corrections?( to| for|\s*[:.-])|^retraction( note| of| notice|\s*:)",
        r"^(authors?.{0,2} )?(reply|response to (comment|letter|\W))",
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

# Sources that share many works with others, yet hardly any with themselves: their look-alikes are different works.
CLEAN_SOURCES = """select source from (
        select unnest([a.source, b.source]) as source, a.source = b.source as inside from close
        where a.letters = b.letters and a.year = b.year and not a.generic and not b.known)
    group by source having count(*) filter (not inside) > 100 + 10 * count(*) filter (inside)"""


def compare(db: Tables) -> bool:
    """Makes m_pairs from m_candidates, with the records as `a` and `b`. Pairs with little in common are dropped."""
    _describe(db)
    db.make(
        "m_pairs",
        f"""with close as materialized (
            select a, b from m_candidates join m_described a on a.n = one join m_described b on b.n = other
            where (a.known or b.known or a.id <> b.id) and (a.stem = b.stem or a.pmid = b.pmid or a.letters = b.letters
                or len(list_intersect(a.words, b.words)) >= 0.5 * least(len(a.words), len(b.words))
                or jaro_similarity(a.letters, b.letters) > 0.9
                or a.first_page = b.first_page and a.volume = b.volume and list_has_any(a.names, b.names))),
        clean_sources as ({CLEAN_SOURCES})
        select a.id, b.id as match, b.known, a, b,
            coalesce(a.source = b.source and a.source in (from clean_sources), false) as in_clean_source,
            {_words_missing("a", "b")} as a_only, {_words_missing("b", "a")} as b_only,
            greatest({_names_found("a", "b")}, {_names_found("b", "a")}) as names,
            {_venue_found("a", "b")} as a_venue, {_venue_found("b", "a")} as b_venue,
            greatest(a_venue, b_venue) as venues, least(a_venue, b_venue) as venues_both_ways
        from close""",
    )
    return db.has("from m_pairs")


def _describe(db: Tables) -> None:
    """Makes m_described: the records that are in a pair, taken apart."""
    db.make(
        "m_paired", "select rowid as n, * from m_works where rowid in (select unnest([one, other]) from m_candidates)"
    )
    strip_markup(db, "m_paired", "authors", "venue")
    db.make(
        "m_described",
        rf"""with split as (
            select *, string_split(folded, ' ')[:{MOST_WORDS}] as all_words,
                fold(regexp_replace(venue, '\.\s?Conference:.*', '')) as folded_venue,
                concat_ws(' ', folded_venue, fold(type)) as described,
                fold(regexp_replace(authors, '(\p{{Ll}},?) \p{{Lu}}{{2,3}}(\||$)', '\1|', 'g')) as byline
            from m_paired)
        select n, id, known, source, doi, stem, doi_series(doi) as series,
            try_cast(split_part(doi, '/zenodo.', 2) as bigint) as zenodo_number,
            pmid, year, volume, issue, first_page, letters, venue,
            if(fold(type) in ('document', 'article', 'academicarticle'), null, fold(type)) as special_type,
            [w for w in regexp_extract_all(folded_venue, '[\pL\pM]+')[:30] if not list_contains($fillers, w)]
                as venue_words,
            [w for w in all_words if not list_contains($small, w)] as words,
            [coalesce($numerals[list_position($spelled, w)], w) for w in all_words
                if regexp_full_match(w, '\d+') or list_contains($spelled, w)] as numbers,
            length(letters) < 6 or list_has_any($editorial, words) and list_has_all(list_concat($editorial, venue_words), words)
                or count(distinct year) over (partition by letters) > 4 and len(words) < 5 as generic,
            if(doi is null, null, list_has_all($deposit, words)) as names_no_deposit,
            regexp_matches(regexp_replace(lower(title), '{NOTICE_ELSEWHERE}', ''), '{NOTICE}') as notice,
            regexp_matches(folded, '{PART}') as has_part,
            count(distinct left(letters, 12)) over (partition by doi) as titles_of_doi,
            list_distinct([w for w in string_split(byline, ' ')[:{MOST_WORDS}]
                if length(w) > 1 and w not in ('and', 'et', 'al', 'jr', 'anonymous', 'unknown')]) as names,
            array_to_string([w[1] for w in venue_words], '') as initials, {FORM} as form,
            {PREPRINT} as preprint, list_has_any(venue_words, ['j', 'journal']) as called_journal,
            regexp_extract(pages, '\d\D+(\d+)', 1) as ending,
            try_cast(left(first_page::varchar, greatest(length(first_page::varchar) - length(ending), 0))
                || nullif(ending, '') as hugeint) as last_page,
            last_page - first_page between 3 and 80 as several_pages
        from split""",
        small=SMALL_WORDS,
        editorial=EDITORIAL_WORDS,
        deposit=DEPOSIT_WORDS,
        fillers=VENUE_FILLERS,
        spelled=list(NUMERALS),
        numerals=list(NUMERALS.values()),
    )


def _words_missing(one: str, other: str) -> str:
    """How many words of one title the other lacks, even when misspelt, split or run together."""
    # A case, so that the costly distance is measured for few pairs of words.
    misspelt = f"""len([v for v in {other}.words if case when ascii(v) = ascii(w) and abs(length(v) - length(w)) < 3
        then (length(w) > 4 or length(v) > 3 and length(v) <> length(w) or length(w) = 4 and length(v) = 3)
            and damerau_levenshtein(v, w) <= if(length(w) > 7, 2, 1)
            and v[:5] || w[:5] not in ('hyperhypo', 'hypohyper') end]) > 0"""
    # "Men" is not in "women", nor "typical" in "atypical".
    run_together = f"""contains({other}.letters, w)
        and len([v for v in {other}.words if ends_with(v, w) and length(v) <= length(w) + 2]) = 0"""
    return f"""case when starts_with({other}.letters, {one}.letters) then 0 when {other}.letters is not null then len([
        w for w in {one}.words if not list_contains({other}.words, w)
            and (length(w) < 3 or not ({run_together}) and not ({misspelt}))]) end"""


def _names_found(one: str, other: str) -> str:
    return f"""case when (len({one}.names) > 0 and len({other}.names) > 0) is not true then null
        when {one}.names = {other}.names then 1 else len([
        w for w in {one}.names if list_contains({other}.names, w)
            or length(w) > 4 and len([v for v in {other}.names if jaro_winkler_similarity(v, w) > 0.92]) > 0
        ]) / len({one}.names) end"""


def _venue_found(one: str, other: str) -> str:
    """The share of one venue's words that the other has in full, shortened or as initials."""
    return f"""case when len({one}.venue_words) > 0 and len({other}.venue_words) > 0 then len([
        w for w in {one}.venue_words if length(w) > 2 and contains({other}.initials, w)
            or len([v for v in {other}.venue_words if starts_with(v, w)
                or starts_with(w, v) and (length(v) > 2 or v = 'j') or length(v) > 2 and v = {one}.initials]) > 0
        ]) / len({one}.venue_words) end"""
