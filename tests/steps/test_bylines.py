"""The steps that turn a work's lists into its bylines and their parts."""

WORK = {"root": "work", "kind": "authorships"}


def items(record, *families, precedence=0, **columns):
    usual = {"record": record, "field": "authors", "turn": 0, "precedence": precedence, "source": f"source {record}"}
    usual |= WORK | {
        "key": "1",
        "is_cut": False,
        "unranked": False,
        "claimed": False,
        "is_named": True,
        "is_person": True,
        "collective": False,
    }
    return [usual | {"n": n, "place": n, "family": family} | columns for n, family in enumerate(families, 1)]


def byline(number, family, **columns):
    return WORK | {"byline": number, "rank": number, "family": family} | columns


def part(name, **columns):
    return WORK | {"part": name, "present": True} | columns


def test_the_first_sources_list_is_taken_whole(made):
    given = items(1, "Quaye", "Pell") + items(2, "Pell", "Quaye", "Lund", precedence=1)
    assert made("listed_bylines", "rank, family", items=given) == [(1, "Quaye"), (2, "Pell")]


def test_a_list_that_is_cut_short_gives_way_to_a_longer_one(made):
    given = items(1, "Quaye", is_cut=True) + items(2, "Quaye", "Lund", precedence=1)
    assert made("chosen_lists", "record", items=given) == [(2,)]


def test_a_claim_gives_way_to_a_list_and_tells_it_who_its_author_is(made):
    given = items(1, "Pell", agent="osric") + items(2, "Quaye", "Pell", precedence=1)
    assert made("bylines", "rank, agent", items=given) == [(1, None), (2, "osric")]


def test_a_bylines_id_does_not_depend_on_its_rank_or_its_source(made):
    one, other = (
        made("listed_bylines", "family, byline", items=given)
        for given in (items(1, "Quaye", "Pell"), items(2, "Pell", "Quaye"))
    )
    assert one == other


def test_bylines_take_productions_parts_by_person_then_by_name_then_by_a_similar_name(made):
    assert made(
        "aligned",
        bylines=[byline(1, "Berg", agent="mirela"), byline(2, "Pell"), byline(3, "Lundh"), byline(4, "Tamm")],
        parts=[part("c", family="Lund", rank=1), part("b", family="PELL", rank=3), part("a", agent="mirela", rank=2)],
    ) == [(1, "a"), (2, "b"), (3, "c")]


def test_productions_link_stands_unless_the_byline_has_another_persons_orcid_id(made):
    assert made(
        "aligned_bylines",
        "byline, agent, open",
        bylines=[byline(1, "Pell"), byline(2, "Quaye", orcid="iD")],
        parts=[part("a", agent="osric"), part("b", agent="mirela")],
        aligned=[{"a": 1, "b": "a"}, {"a": 2, "b": "b"}],
        orcid_holders=[{"orcid": "iD", "holder": "another"}],
    ) == [(1, "osric", False), (2, None, True)]


def test_a_link_that_was_removed_by_hand_is_a_veto_until_production_shows_it_again(made):
    assert made(
        "vetoes",
        parts=[part("a", agent="osric", present=False), part("b", agent="mirela")],
        earlier_vetoes=[{"root": "work", "person": "mirela"}],
        person_states=[{"person": "osric", "has_profile": True}],
        root_entities=[{"entity": "work", "typed": True}],
    ) == [("work", "osric")]


def test_a_byline_is_matched_again_when_someone_new_bears_its_name(made):
    open_bylines = [
        byline(n, name, open=True, collective=False, fingerprint=1) for n, name in enumerate(["Pell", "Lund"])
    ]
    assert made(
        "unmatched",
        "family",
        aligned_bylines=open_bylines,
        earlier_author_links=[{"byline": n, "root": "work", "fingerprint": 1} for n in (0, 1)],
        new_names=[{"word": "lund"}],
    ) == [("Lund",)]


def test_nobody_is_twice_on_a_list_and_a_long_one_keeps_our_own_people(made):
    assert made(
        "credited_bylines",
        "rank, agent",
        aligned_bylines=[byline(n, "Pell", open=True) for n in (1, 2, 3, 4)],
        author_links=[
            {"byline": 1, "person": "osric"},
            {"byline": 2, "person": "osric"},
            {"byline": 4, "person": "per"},
        ],
        max_authors=2,
    ) == [(1, "osric"), (2, None), (4, "per")]
