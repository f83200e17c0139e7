from source_items import counted, items_of, records, written

from ingest.sources.record import Deleted

ID = "0000-0002-1825-0097"


def work(code, title="Moss", **more):
    return {"put-code": code, "path": f"/{ID}/work/{code}", "title": {"title": {"value": title}}, **more}


def works(tmp_path, *copies):
    return items_of("orcid", written(tmp_path, {"path": f"/{ID}/works", "group": [{"work-summary": copies}]}))


def test_full_record(shared):
    items = items_of("orcid", shared / "data/sources/orcid/record-full-3.0.json")
    owner = "0000-0002-7319-2192"
    assert records(items, "people")[owner]["family_name"] == "releasecandidate1"
    position = records(items, "positions")[f"{owner}/employment/9266"]
    assert (position["title"], position["start"], position["person"]["id"]) == ("role-title", "1948-02-02", owner)
    assert records(items, "awards")[f"{owner}/distinction/9264"]["award"] == {"name": "role-title"}
    assert records(items, "education")[f"{owner}/education/6455"]["organization"] == {"name": "common:name"}
    grant = records(items, "grants")[f"{owner}/funding/5132"]
    assert (grant["funder"], grant["award_number"]) == ({"name": "Wellcome Trust"}, "1234")


def test_full_work(shared):
    (fields,) = records(items_of("orcid", shared / "data/sources/orcid/work-single.json"), "publications").values()
    assert (fields["date"], fields["venue"]) == ("2020-06-01", {"title": "Ancient TL"})
    assert [author.get("id") for author in fields["authors"]] == [None, None, None, None, "0000-0002-0734-2199"]
    assert "<sub>" not in fields["abstract"]


def test_xml_gives_the_same_fields_and_leaves_out_what_is_private(shared):
    folder = shared / "data/sources/orcid"
    (fields,) = records(items_of("orcid", folder / "bulk-work-with-error.xml"), "publications").values()
    assert (fields["doi"], fields["date"]) == ("10.1016/j.crvasa.2015.05.007", "2015-06-01")
    record = items_of("orcid", folder / "record-3.0.xml")
    assert records(record, "people")["8888-8888-8888-8880"]["email"] == "user1@email.com"
    assert not any(records(record, kind) for kind in ("positions", "publications", "grants", "awards"))


def test_the_preferred_copy_is_read_with_its_own_identifiers(tmp_path):
    ids = [
        {"external-id-type": "doi", "external-id-value": f"10.5555/{name}", "external-id-relationship": name}
        for name in ("part-of", "self")
    ]
    preferred = work(2, "Preferred", **{"display-index": "1", "external-ids": {"external-id": ids}})
    items = works(tmp_path, work(1, **{"display-index": "0"}), preferred)
    fields = records(items, "publications")[f"{ID}/work/2"]
    assert (fields["title"], fields["doi"]) == ("Preferred", "10.5555/self")
    assert fields["authors"] == [{"id": ID, "orcid": ID, "claimed": "true"}]
    assert counted(items) == ["Record"]


def test_a_work_made_private_is_withdrawn(tmp_path):
    items = works(tmp_path, work(1, visibility="limited"))
    assert counted(items) == ["Skipped"]
    assert [item.key for item in items if isinstance(item, Deleted)] == [f"{ID}/work/1"]


def test_a_patent_is_a_patent(tmp_path):
    assert records(works(tmp_path, work(1, type="patent")), "patents")[f"{ID}/work/1"]["title"] == "Moss"


def test_private_details_of_a_person_stay_out(tmp_path):
    person = {
        "path": f"/{ID}/person",
        "name": {"given-names": {"value": "Wirawan"}},
        "other-names": {},
        "biography": {"content": "Secret", "visibility": "limited"},
        "emails": {"email": [{"email": "a@example.org", "visibility": "private"}, {"email": "b@example.org"}]},
    }
    fields = records(items_of("orcid", written(tmp_path, person)), "people")[ID]
    assert (fields["family_name"], fields["overview"]) == ("Wirawan", None)
    assert (fields["email"], fields["other_emails"]) == ("b@example.org", [])
