"""SQL for e-mail addresses and ORCID iDs as they are compared."""

EMAIL = r"[a-z0-9][a-z0-9._%+''-]*@[a-z0-9-]+(?:\.[a-z0-9-]+)+"


def emails_sql(text: str) -> str:
    """The list of addresses found in a text."""
    return f"if(contains({text}, '@'), regexp_extract_all(lower({text}), '{EMAIL}'), []::varchar[])"


def domain_sql(email: str) -> str:
    """The organisation's part of an address: example.edu for chem.example.edu, example.ac.uk for cs.example.ac.uk."""
    return rf"regexp_extract({email}, '[^.@]+\.(?:(?:ac|edu|co|com|org|gov|net)\.[a-z]{{2}}|[^.]+)$')"


def orcid_sql(text: str) -> str:
    """The sixteen characters of an iD. Anything else, a row of zeros too, is no iD."""
    found = rf"regexp_extract(upper({text}), '(?:\d{{4}}[- ]?){{3}}\d{{3}}[\dX]')"
    return f"nullif(nullif(regexp_replace({found}, '[- ]', '', 'g'), ''), repeat('0', 16))"
