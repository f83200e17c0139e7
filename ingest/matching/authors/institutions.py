"""Tells, in an affiliation, the institution from the department. Two radiology departments have nothing in common."""

from ingest.matching.authors.home import INSTITUTION, UNIT

MAIN = r"\b(univ|hospital|polytechnic)\b"
# Words that the parts of one institution put after its name.
PARTS = "univ inst college hospital school faculty medicine medical center graduate health system inc ltd".split()  # noqa: SIM905


def parts_sql() -> str:
    """A query for each affiliation in m_places with its `institutions`, and its `department` and `place` as text.

    The institution is a university or a hospital, else an institute or the like, else the first part that is no unit.
    """
    own_words = f"list_sort([word for word in string_split(phrase, ' ') if word not in {tuple(PARTS)}])"
    return f"""
        with found as (
            select affiliation, located, phrases,
                [phrase for phrase in phrases if regexp_matches(phrase, '{MAIN}')] as main,
                [phrase for phrase in phrases if regexp_matches(phrase, '{INSTITUTION}')] as bodies,
                [phrase for phrase in phrases if not regexp_matches(phrase, '{UNIT}|{INSTITUTION}')] as others,
                case when main <> [] then main when bodies <> [] then bodies else others[:1] end as named
            from m_places)
        select affiliation, located,
            list_filter([array_to_string({own_words}, ' ') for phrase in named], lambda name: name <> '')
                as institutions,
            array_to_string(named || others, ' ') as place,
            array_to_string([p for p in phrases if not list_contains(named || others, p)], ' ') as department
        from found"""
