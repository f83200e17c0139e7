"""Measures how alike the parts of two described records are."""

from ingest.matching.publications.description import describe
from ingest.pipeline.tables import Tables

CLOSE = """case when a.stem = b.stem or a.pmid = b.pmid
        or contains(a.letters, b.letters) or contains(b.letters, a.letters) then true
    else len(list_intersect(a.words, b.words)) >= 0.5 * least(a.word_count, b.word_count)
        or jaro_similarity(a.letters, b.letters) > 0.9
        or a.first_page = b.first_page and a.volume = b.volume and list_has_any(a.names, b.names) end"""
# No level reads these, and they are costly to carry along.
ONLY_MEASURED = ("words", "opening", "after_opening", "unligated", "byline", "names", "venue_words", "initials")
MEASURES = ("a_only", "b_only", "names", "venues", "venues_both_ways")
ENDING = "(ies|ing|ed|es|[esy])$"

# Sources that share many works with others, yet hardly any with themselves: their look-alikes are different works.
CLEAN_SOURCES = """select source from (
        select unnest([a.source, b.source]) as source, a.source = b.source as inside from {pairs}
        where a.letters = b.letters and a.year = b.year and not a.generic and not b.known)
    group by source having count(*) filter (not inside) > 100 + 10 * count(*) filter (inside)"""


def prepare(db: Tables) -> bool:
    """Makes m_records, for Splink, from m_candidates. Pairs with little in common are dropped.

    Splink would work a measure out again in each level that uses it. So a record has its MEASURES against each of its
    `partners` as lists, and `keys` that bring it together with just those.
    """
    describe(db)
    lists = ", ".join(f"list({measure}) as {measure}" for measure in MEASURES)
    # The records are joined anew for each stage: a list comprehension over a struct's member copies the whole struct.
    db.make(
        "m_records",
        f"""with close as materialized (
            select one, other,
                {_opens_with_names("a", "b")} as a_opens_with_names, {_opens_with_names("b", "a")} as b_opens_with_names
            from {_with_records("m_candidates")} where (a.known or b.known or a.id <> b.id) and {CLOSE}),
        clean_sources as ({CLEAN_SOURCES.format(pairs=_with_records("close"))}),
        measured as (
            select one, other, {_words_missing("a", "b")} as a_only, {_words_missing("b", "a")} as b_only,
                greatest({_names_found("a", "b")}, {_names_found("b", "a")}) as names,
                {_venue_found("a", "b")} as a_venue, {_venue_found("b", "a")} as b_venue
            from {_with_records("close")}),
        pairs as materialized (
            select row_number() over (order by one, other) as pair, one, other, a_only, b_only, names,
                greatest(a_venue, b_venue) as venues, least(a_venue, b_venue) as venues_both_ways
            from measured),
        keyed as (select n, list(pair) as keys from (select unnest([one, other]) as n, pair from pairs) group by n),
        likenesses as (select one as n, list(other) as partners, {lists} from pairs group by one)
        select n as unique_id, keys, d.* exclude (n, {", ".join(ONLY_MEASURED)}), l.* exclude (n),
            coalesce(source in (from clean_sources), false) as in_clean_source
        from m_described d join keyed using (n) left join likenesses l using (n)""",
    )
    return db.has("from m_records")


def _with_records(pairs: str) -> str:
    return f"{pairs} join m_described a on a.n = one join m_described b on b.n = other"


def _opens_with_names(one: str, other: str) -> str:
    """One title is some of the other's authors, and then the other's title."""
    return f"""case when {other}.letters ^@ {one}.after_opening[:10]
        then list_has_any({one}.opening, {other}.names) else false end"""


def _words_missing(one: str, other: str) -> str:
    """How many words of one title the other lacks, even when misspelt, split or run together."""
    # A case, so that the costly distance is measured for few pairs of words.
    misspelt = f"""len([v for v in {other}.words if case when ascii(v) <> ascii(w) then false
        when v[:4] = w[:4] and regexp_replace(v, '{ENDING}', '') = regexp_replace(w, '{ENDING}', '') then true
        when abs(length(v) - length(w)) < 3
        then (length(w) > 4 or length(v) > 3 and length(v) <> length(w) or length(w) = 4 and length(v) = 3)
            and damerau_levenshtein(v, w) <= if(length(w) > 7, 2, 1)
            and v[:5] || w[:5] not in ('hyperhypo', 'hypohyper') end]) > 0"""
    # "Men" is not in "women", nor "typical" in "atypical".
    run_together = f"""contains({other}.letters, w)
        and len([v for v in {other}.words if ends_with(v, w) and length(v) <= length(w) + 2]) = 0"""
    in_byline = f"{one}_opens_with_names and list_contains({one}.opening, w)"
    return f"""case when starts_with({other}.letters, {one}.letters) or a.unligated = b.unligated
            or a.whole_letters = b.letters or a.letters = b.whole_letters then 0
        when {other}.letters is not null then len([
        w for w in {one}.words if not list_contains({other}.words, w) and not ({in_byline})
            and (length(w) < 3 or not ({run_together}) and not ({misspelt}))]) end"""


def _names_found(one: str, other: str) -> str:
    return f"""case when (len({one}.names) > 0 and len({other}.names) > 0) is not true then null
        when {one}.names = {other}.names then 1 else len([
        w for w in {one}.names if list_contains({other}.names, w)
            or {other}_opens_with_names and list_contains({other}.opening, w)
            or length(w) > 4 and (contains({other}.byline, w)
                or len([v for v in {other}.names if jaro_winkler_similarity(v, w) > 0.92]) > 0)
        ]) / len({one}.names) end"""


def _venue_found(one: str, other: str) -> str:
    """The share of one venue's words that the other has in full, shortened or as initials."""
    return f"""case when (len({one}.venue_words) > 0 and len({other}.venue_words) > 0) is not true then null
        when {one}.venue_words = {other}.venue_words then 1 else len([
        w for w in {one}.venue_words if length(w) > 2 and contains({other}.initials, w)
            or length(w) between 4 and 6 and {other}.form = 'conference'
                and (contains({other}.initials, w[:3]) or ends_with({other}.initials, w[:2]))
            or len([v for v in {other}.venue_words if starts_with(v, w)
                or starts_with(w, v) and (length(v) > 2 or v = 'j') or length(v) > 2 and v = {one}.initials]) > 0
        ]) / len({one}.venue_words) end"""
