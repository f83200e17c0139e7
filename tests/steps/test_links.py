"""The steps that link records to entities."""

import pytest

ORCID, OTHER_ORCID = "http://orcid.org/0000-0002-1825-0097", "http://orcid.org/0000-0001-5109-3700"


def record(number, kind="people", **columns):
    usual = {"source": "feed", "kind": kind, "key": str(number), "fill_only": False, "fingerprint": 1}
    return {"record": number} | usual | columns


def link(number, entity, kind="people", **columns):
    return record(number, kind, entity=entity, how="new", waiting=False) | columns


def cells(number, /, **values):
    return [{"record": number, "field": field, "detail": "", "n": 1, "value": value} for field, value in values.items()]


def entities(*iris):
    return [{"entity": iri} for iri in iris]


def test_a_curators_last_answer_comes_before_the_iri_that_a_record_names(made):
    def answer(number, subject, said, target):
        return {"id": number, "type": "match", "subject": subject, "answer": said, "target": target}

    assert made(
        "named_links",
        record_answers=[answer(1, "1", "same", "b"), answer(2, "3", "same", "b"), answer(3, "3", "new", None)],
        records_to_resolve=[record(n) for n in (1, 2, 3, 4)],
        cells=[*cells(1, iri="a"), *cells(2, iri="a"), *cells(4, iri="unknown")],
        entities=[{"kind": "people", "entity": "a"}],
    ) == [(1, "b", "verdict"), (2, "a", "iri")]


@pytest.mark.parametrize(("rematch", "kept"), [(False, [(1,), (2,)]), (True, [(1,)])])
def test_a_link_to_production_outlasts_a_change_and_one_to_a_pending_entity_does_not(made, rematch, kept):
    assert kept == made(
        "settled_links",
        "record",
        records_to_resolve=[record(1, fingerprint=2), record(2), record(3, fingerprint=2), record(4)],
        earlier_links=[link(1, "there"), link(2, "pending"), link(3, "changed"), link(4, "there")],
        anchored=entities("there"),
        forbidden=[{"id": "4", "match": "there"}],
        reused_keys=[],
        rematch=rematch,
    )


def test_an_orcid_id_stays_with_the_profile_that_has_it_or_else_goes_to_the_first_source(made):
    assert made(
        "second_claims",
        "record, holder",
        unchecked_links=[link(1, "a"), link(2, "b"), link(3, "c")],
        staff=[{"record": 1, "orcid": ORCID}, {"record": 2, "orcid": OTHER_ORCID}, {"record": 3, "orcid": OTHER_ORCID}],
        records_to_resolve=[record(1, precedence=0), record(2, precedence=1), record(3, precedence=0)],
        rows_people=[{"iri": "holder", "orcid": ORCID}],
    ) == [(1, "holder"), (2, "c")]


def test_a_suppression_silences_a_persons_position_but_not_a_work_that_they_share(made):
    pointers = [{"record": 2, "field": "person", "n": 1}, {"record": 3, "field": "authors", "n": 1}]
    assert made(
        "silenced",
        suppressions=[{"id": 1, "type": "key", "value": "feed:1"}],
        unchecked_links=[link(1, "hidden")],
        records_to_resolve=[record(1), record(2, "positions"), record(3, "publications")],
        pointers=[pointer | {"kind": "people", "target": 1, "key": "1"} for pointer in pointers],
    ) == [(1,), (2,)]


def test_a_reference_leads_nowhere_while_its_target_is_in_question_or_deleted(made):
    assert made(
        "referred",
        "record, entity",
        pointers=[{"record": 10 + n, "field": "person", "n": 1, "kind": "people", "target": n} for n in (1, 2, 3)],
        links=[link(1, "a"), link(2, "b", waiting=True), link(3, "c")],
        gone=entities("c"),
        replaced_records=[],
        suppressed=[],
    ) == [(11, "a")]


def test_a_link_outlives_its_record_unless_it_was_only_a_mentions(made):
    assert made(
        "kept_links",
        "record",
        links=[link(1, "a")],
        present_records=[record(1)],
        earlier_links=[link(1, "a"), link(2, "b"), link(3, "c", fill_only=True)],
    ) == [(1,), (2,)]


def test_a_rejected_newcomer_is_not_one_of_our_people_until_their_record_changes(made):
    rejections = [{"entity": entity, "verdict": "rejected", "scope": "new"} for entity in ("same", "changed")]
    assert made(
        "local_people",
        links=[link(1, "same"), link(2, "changed", fingerprint=2)],
        earlier_links=[link(1, "same"), link(2, "changed")],
        verdicts=rejections,
    ) == [("changed",)]


def test_mentions_that_say_the_same_are_one_record(made):
    venues = {1: "Field Notes", 2: "FIELD NOTES", 3: "Acta Borealia"}
    found = made(
        "mentions",
        "record, target",
        records=[{"record": n, "source": "feed", "kind": "publications", "key": str(n)} for n in venues],
        cells=[
            {"record": n, "field": "venue", "detail": "title", "n": 1, "value": title} for n, title in venues.items()
        ],
    )
    assert found[0][1] == found[1][1] != found[2][1]


def test_new_records_are_matched_with_production_and_the_others_get_new_iris(made):
    patents = {1: ("Peat corer", "US 123"), 2: ("Reed cutter", "US 9")}
    found = made(
        "links",
        "record, how, entity",
        records=[
            {"record": n, "source": "feed", "kind": "patents", "key": str(n), "inputs": 1, "fingerprint": n}
            for n in patents
        ],
        cells=[cell for n, (title, number) in patents.items() for cell in cells(n, title=title, number=number)],
        entities=[{"kind": "patents", "entity": "known"}],
        rows_patents=[{"iri": "known", "title": "A corer for peat", "number": "US123"}],
    )
    assert found[0] == (1, "match", "known")
    assert found[1][1] == "new" and "/individual/patent-" in found[1][2]
