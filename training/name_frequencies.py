"""Derives the shipped table of how common names are among authors.

    python training/name_frequencies.py

It mixes the US census and birth registers (public domain) with counts of the ACL Anthology's authors (CC BY 4.0), who
are far more international. A given name is also counted within the Chinese, Korean and Indian family names, where it is
much commoner than overall.
"""

import csv
import gzip
import io
import math
from collections import Counter, defaultdict

from person_sets import SETS, tool

from ingest.matching.frequencies import TABLE
from ingest.matching.names import read_family, read_given

POPULATIONS = {"us-census-2010": 295e6}  # the list leaves out the rarest names
LEAST_COUNT = 2  # a name that one author has says nothing of its frequency
RAREST = {"family": 17, "given": 15}  # bits; rarer names are left out


def _shares(file: str, part: str) -> dict[tuple[str, str], dict[str, float]]:
    counts: defaultdict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for row in tool("score-matching").read(SETS / "names" / f"{file}.csv.gz"):
        keys = read_family(row["name"]).family_keys if part == "family" else read_given(row["name"]).first_keys
        if keys and len(keys[0]) > 1 and row["count"]:
            counts[row["source"], row["country"]][keys[0]] += int(row["count"])
    return {
        origin: {name: n / total for name, n in names.items() if n >= LEAST_COUNT}
        for origin, names in counts.items()
        if (total := POPULATIONS.get(origin[0], names.total()))
    }


def rows() -> list[tuple[str, str, str, float]]:
    """(part, name, origin, bits). A family name's `origin` says which rows count for the given names beside it."""
    found = []
    for part, file, register in (
        ("family", "surnames", "us-census-2010"),
        ("given", "given_names", "us-ssa-1945-2000"),
    ):
        shares = _shares(file, part)
        people, authors = shares[register, "US"], shares["acl-authors", ""]
        by_origin = {country: names for (source, country), names in shares.items() if source.endswith("by-surname")}
        for name in people.keys() | authors.keys():
            origin = next((country for country, names in by_origin.items() if name in names and part == "family"), "")
            found.append((part, name, origin, (people.get(name, 0) + authors.get(name, 0)) / 2))
        if part == "given":
            found += [(part, name, origin, share) for origin in by_origin for name, share in by_origin[origin].items()]
    with_bits = [(part, name, origin, round(-math.log2(share), 1)) for part, name, origin, share in found]
    return sorted(row for row in with_bits if row[3] <= RAREST[row[0]])


if __name__ == "__main__":
    csv.writer(text := io.StringIO(), lineterminator="\n").writerows([("part", "name", "origin", "bits"), *rows()])
    TABLE.write_bytes(gzip.compress(text.getvalue().encode(), mtime=0))
