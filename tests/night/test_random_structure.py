"""Random comings and goings of people, positions and works, with random verdicts on single lines."""

import os
import random

import pytest
from support import UNITS, Site

NAMES = {"1": "Quaye, Mirela", "2": "Pell, Osric", "3": "Brandt, Ilse"}
TITLES = {"1": "Carbon storage by mosses in drained fens", "2": "Spore dispersal along drainage ditches"}
NOTE = "<http://www.w3.org/2000/01/rdf-schema#comment>"


def random_row(pick, feed, key):
    if feed == "staff":
        return [
            f'"{NAMES[key]}"',
            pick(["", "Postdoc", "Librarian"]),
            pick(["", f"p{key}@example.edu"]),
            pick(["", "Moss|Peat", "Peat"]),
        ]
    if feed == "jobs":
        return [key, pick(["BOT", "CHE"]), pick(["Reader", "Dean"]), pick(["", "2010", "2012-05"]), pick(["", "2020"])]
    authors = [*NAMES.values(), "Lund, Per"]
    byline = "|".join(dict.fromkeys(pick(authors) for _ in range(3)))
    return [TITLES[key], f'"{byline}"', pick(["", "Field Notes", "Acta Borealia"]), pick(["", "2020", "2021"])]


HEADERS = {
    "staff": "id,name,type,email,research_areas",
    "jobs": "id,person_id,organization_id,title,start,end",
    "works": "id,title,authors,venue,year",
}


@pytest.mark.parametrize("seed", range(int(os.environ.get("RANDOM_NIGHTS", 2))))
def test_nothing_made_by_hand_is_lost_no_node_is_orphaned_and_nights_settle(tmp_path, seed):
    chance = random.Random(seed)
    rows = {feed: {} for feed in HEADERS}
    site, by_hand = Site(tmp_path, units=UNITS, settings=dict.fromkeys(HEADERS, "limit_share = 1")), set()
    for day in range(6):
        for feed, listed in rows.items():
            for key in TITLES if feed == "works" else NAMES:
                if chance.random() < 0.25:
                    listed.pop(key, None)
                elif chance.random() < 0.6:
                    listed[key] = random_row(chance.choice, feed, key)
            site.feed(**{feed: "\n".join([HEADERS[feed], *(",".join([key, *row]) for key, row in listed.items())])})
        if (
            day
            and chance.random() < 0.5
            and (nodes := site.select("?x a ?class FILTER (?class != vivo:DateTimeValue)"))
        ):
            node = chance.choice(nodes)
            site.edit("", f"<{node}> {NOTE} 'day {day}'", "BIND (1 AS ?once)")
            by_hand.add(f'<{node}> {NOTE} "day {day}"')
        site.night()
        changes = site.sheet("changes")
        lines = [f"{change['id']}.{n}" for change in changes for n in range(1, len(change["what"].splitlines()) + 1)]
        if left_out := [line for line in lines if chance.random() < 0.08]:
            site.run("reject", *left_out)
        if approved := [change["id"] for change in site.sheet("changes") if chance.random() < 0.7]:
            site.run("approve", *approved)
            assert site.run("apply", expect=(0, 3))
            assert site.loose_ends() == []
        if chance.random() < 0.6:
            site.apply()
            assert site.night() == set()
        assert by_hand <= site.triples() and site.loose_ends() == []
