"""Finds the given names behind initials."""

from ingest.matching.names import read_given
from ingest.pipeline.tables import Tables


def read_given_names(db: Tables) -> None:
    """Makes m_called(mention, called): the given names in full that a name or its address, as maurizio.romano@, has."""
    db.make(
        "m_mailed",
        r"""select mention, words[1] as word from (
            select mention, first, family_keys, string_split(fold(regexp_replace(email, '\d|@.*', '', 'g')), ' ')
                as parts,
                list_filter(parts, lambda part: part <> family and not list_contains(family_keys, part)) as others,
                if(len(others) < len(parts), [array_to_string([w for w in others if len(w) > 1], '')], []) as words
            from (select *, unnest(emails) as email from m_sources) join m_all_names using (written) where not is_full)
        where len(word) > 3 and word[1] = first[1] and regexp_matches(word[2:], '[aeiouy]')""",
    )
    words = db.column("select distinct word from m_mailed")
    db.load("m_mail_keys", "word varchar, called varchar[]", [(word, read_given(word).first_keys) for word in words])
    db.make(
        "m_called",
        """select mention, unnest(called) as called from m_mailed join m_mail_keys using (word)
        union all
        select mention, unnest(first_keys) from m_sources join m_all_names using (written) where is_full""",
    )
