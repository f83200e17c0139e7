"""The three-way table: base, wanted and production."""

from support import NAMESPACE, STAFF

TITLE = "?person rdfs:label 'Quaye, Mirela'@en-US ; obo:ARG_2000028/vcard:hasTitle/vcard:title ?x"
MIRELA = """
:n1 a vivo:FacultyMember ; rdfs:label "Quaye, Mirela"@en-US ; obo:ARG_2000028 :n2 .
:n2 a vcard:Individual ; obo:ARG_2000029 :n1 ; vcard:hasName :n3 ; vcard:hasTitle :n4 .
:n3 a vcard:Name ; vcard:givenName "Mirela"@en-US ; vcard:familyName "Quaye"@en-US .
:n4 a vcard:Title ; vcard:title "Lecturer"@en-US .
"""


def retitle(site, old, new):
    site.edit(f"?n vcard:title '{old}'@en-US", f"?n vcard:title '{new}'@en-US")


def test_the_same_input_twice_gives_an_empty_night(site):
    assert site.is_quiet()
    assert site.loose_ends() == []


def test_nightly_never_writes_and_apply_writes_only_what_is_approved(site):
    before = site.triples()
    site.change("staff", "555-0101", "555-0111").change("staff", "555-0102", "555-0122").night()
    assert "Nothing is approved" in site.run("apply")
    assert site.triples() == before
    site.run("approve", site.change_id("Pell, Osric"))
    site.run("apply")
    assert site.select("?n vcard:telephone ?x") == ["555-0101", "555-0122"]
    assert site.said == {"Quaye, Mirela | phone: 555-0101 → 555-0111"}


def test_a_changed_source_value_is_replaced_in_place(site):
    assert site.change("staff", "Lecturer", "Reader").night() == {"Quaye, Mirela | title: Lecturer → Reader"}
    assert site.status["triples"] == {"add": 1, "retract": 1}
    assert site.apply().select(TITLE) == ["Reader"]
    assert site.is_quiet()


def test_a_correction_made_in_vivo_stands_and_goes_on_the_feedback_list(site):
    site.edit(
        "?p rdfs:label 'Quaye, Mirela'@en-US . ?n vcard:familyName 'Quaye'@en-US",
        "?p rdfs:label 'Quay, Mirela'@en-US . ?n vcard:familyName 'Quay'@en-US",
    )
    for _ in range(3):
        assert site.is_quiet()
        (row,) = site.sheet("feedback")
        assert (row["source"], row["key"], row["value"], row["problem"]) == (
            "staff",
            "1",
            "Quaye",
            'changed in VIVO to "Quay"',
        )


def test_a_value_removed_in_vivo_stays_removed(site):
    site.edit("?card vcard:hasTelephone ?n . ?n a ?class ; vcard:telephone '555-0101'")
    assert site.is_quiet()
    assert [row["problem"] for row in site.sheet("feedback")] == ["removed in VIVO"]


def test_when_all_three_differ_there_is_one_question_and_never_two_titles(site):
    retitle(site, "Lecturer", "Senior Lecturer")
    assert site.change("staff", "Lecturer", "Reader").night() == set()
    (question,) = site.questions
    assert all(f'"{title}"' in question["question"] for title in ("Lecturer", "Senior Lecturer", "Reader"))
    assert site.apply().select(TITLE) == ["Senior Lecturer"]
    site.run("decide", question["id"], "source")
    site.run("apply")
    assert site.select(TITLE) == ["Reader"]
    assert site.is_quiet()


def test_keeping_vivos_value_moves_the_base_and_can_be_taken_back(site):
    retitle(site, "Lecturer", "Senior Lecturer")
    site.change("staff", "Lecturer", "Reader").night()
    (question,) = site.questions
    site.run("decide", question["id"], "vivo")
    assert site.is_quiet() and site.is_quiet()
    site.run("reopen", question["id"])
    assert [row["id"] for row in site.questions] == [question["id"]]
    site.change("staff", "Reader", "Dean").night()
    assert '(it said "Reader" before)' in site.questions[0]["question"]


def test_an_old_approval_does_not_overwrite_a_later_edit(site):
    site.change("staff", "Lecturer", "Reader").night()
    site.run("approve", "--all")
    retitle(site, "Lecturer", "Senior Lecturer")
    assert "edited in VIVO since the night" in site.run("apply", expect=3)
    assert site.night() == set() and len(site.questions) == 1
    assert site.apply().select(TITLE) == ["Senior Lecturer"]


def test_a_name_is_one_field(site):
    site.edit("?p rdfs:label 'Pell, Osric'@en-US", "?p rdfs:label 'Pell, Ozzy'@en-US")
    assert site.is_quiet()
    assert site.change("staff", "Pell", "Pell-Hart").night() == set()
    assert 'VIVO has "Pell, Ozzy" as name' in site.questions[0]["question"]


def test_a_rename_changes_the_parts_and_the_label_in_one_line(site):
    assert site.change("staff", "Pell", "Hart").night() == {"Pell, Osric | name: Pell, Osric → Hart, Osric"}
    assert site.apply().select(
        "?p rdfs:label 'Hart, Osric'@en-US ; obo:ARG_2000028/vcard:hasName/vcard:familyName ?x"
    ) == ["Hart"]


def test_with_no_base_an_empty_field_is_filled_and_a_different_one_is_a_question(new_site):
    site = new_site(seed=MIRELA, staff="id,given_name,family_name,title,phone\n1,Mirela,Quaye,Reader,555-0101\n")
    assert site.night() == {"Quaye, Mirela | phone: 555-0101"}
    assert [(row["type"], row["source"], row["field"]) for row in site.questions] == [("conflict", "staff", "title")]
    site.run("decide", "--source", "staff", "--field", "title", "vivo")
    assert site.apply().select("?x vcard:hasTelephone ?phone") == [NAMESPACE + "n2"]
    assert site.is_quiet()


def test_in_a_many_value_field_ours_come_and_go_and_theirs_stay(new_site):
    seed = MIRELA + ':n1 vivo:freetextKeyword "peat"@en-US , "Moss"@en-US .'
    site = new_site(seed=seed, staff="id,given_name,family_name,keywords\n1,Mirela,Quaye,moss|fens\n")
    assert site.night() == {"Quaye, Mirela | keywords: fens"}
    site.apply().change("staff", "moss|fens", "bogs").settle()
    assert site.select("?p vivo:freetextKeyword ?x") == ["Moss", "bogs", "peat"]


def test_a_found_value_is_replaced_but_never_merely_removed(new_site):
    site = new_site(seed=MIRELA, staff="id,given_name,family_name,title\n1,Mirela,Quaye,Lecturer\n")
    assert site.is_quiet()
    assert site.change("staff", "Lecturer", "").is_quiet()
    assert site.change("staff", "Quaye,", "Quaye,Reader").night() == {"Quaye, Mirela | title: Lecturer → Reader"}


def test_an_unmapped_field_a_refused_value_and_an_unresolved_reference_are_unknown(site):
    without_phones = "\n".join(line.rpartition(",")[0] for line in STAFF.splitlines())
    site.feed(staff=without_phones.replace("mq@example.edu", "not an address")).change("jobs", "BOT", "NOWHERE")
    assert site.is_quiet() and site.is_quiet()
    assert {(row["level"], row["value"]) for row in site.sheet("problems")} == {
        ("refused", "not an address"),
        ("unresolved", "NOWHERE"),
    }


def test_a_field_that_is_unmapped_before_it_was_ever_applied_is_withdrawn(new_site):
    site = new_site(staff=STAFF)
    site.night()
    site.settings["staff"] = 'columns = { given_name = "given_name", family_name = "family_name" }'
    site.feed().night()
    assert "555-01" not in site.pending("add.nt")


def test_an_authoritative_source_is_proposed_over_an_edit_but_not_over_a_rejection(site):
    site.settings["staff"] = 'authoritative = ["title"]'
    retitle(site, "Lecturer", "Senior Lecturer")
    assert site.feed().night() == {"Quaye, Mirela | title: Senior Lecturer → Lecturer"}
    site.run("reject", "--all")
    assert site.is_quiet()


def test_the_first_source_wins_and_a_value_stays_while_another_source_asserts_it(site):
    site.settings |= {"directory": 'same_keys_as = "staff"'}
    site.feed(directory="id,title,phone\n1,Teacher,555-0101\n")
    assert site.is_quiet()
    assert site.change("staff", "555-0101", "").is_quiet()
    assert site.change("staff", "Lecturer", "").night() == {"Quaye, Mirela | title: Lecturer → Teacher"}


def test_values_compare_by_meaning(new_site):
    seed = """
    :n1 a foaf:Person ; rdfs:label "D'Arvelle, Noé J" , "Дарвель"@ru ; obo:ARG_2000028 :n2 ; vivo:orcidId <https://orcid.org/0000-0002-1825-0097> .
    :n2 a vcard:Individual ; vcard:hasName :n3 ; vcard:hasTitle :n4 ; vcard:hasEmail :n5 .
    :n3 a vcard:Name ; vcard:givenName "Noé" ; vivo:middleName "J"@EN-us ; vcard:familyName "D'Arvelle"@en-US .
    :n4 a vcard:Title ; vcard:title "Reader"@en-US , "Lecteur"@fr-CA .
    :n5 a vcard:Email ; vcard:email "Noe@Example.edu" .
    """
    staff = "id,given_name,middle_name,family_name,title,email,orcid\n1,NOE,Jean,D’ARVELLE,Reader,noe@example.edu,0000000218250097\n"
    site = new_site(seed=seed, staff=staff)
    assert site.is_quiet()
    site.change("staff", "Reader", "Dean").settle()
    assert site.select("?n vcard:title ?x") == ["Dean", "Lecteur"]


def test_our_own_date_is_refined_but_not_coarsened(site):
    assert site.change("jobs", "2019-09-01", "2019").is_quiet()
    assert site.change("jobs", "2010", "2010-04").night() == {
        "Pell, Osric: Professor, Chemistry | start: 2010 → 2010-04"
    }
    assert site.apply().select("?d vivo:dateTime ?t ; vivo:dateTimePrecision ?x FILTER (YEAR(?t) = 2010)") == [
        "http://vivoweb.org/ontology/core#yearMonthPrecision"
    ]


def test_a_date_node_that_two_works_share_is_never_changed_in_place(new_site):
    seed = """
    :n1 a bibo:Chapter ; rdfs:label "Mosses of the northern fens"@en-US ; bibo:doi "10.5555/a" ; vivo:dateTimeValue :n3 .
    :n2 a bibo:Book ; rdfs:label "A handbook of wetlands"@en-US ; vivo:dateTimeValue :n3 .
    :n3 a vivo:DateTimeValue ; vivo:dateTime "2013-01-01T00:00:00"^^xsd:dateTime ; vivo:dateTimePrecision vivo:yearPrecision .
    """
    site = new_site(seed=seed, works="id,title,doi,year\n1,Mosses of the northern fens,10.5555/a,2013\n")
    assert site.is_quiet()
    site.change("works", "2013", "2014").settle()
    years = {
        work: site.select(f":{work} vivo:dateTimeValue/vivo:dateTime ?t BIND (YEAR(?t) AS ?x)") for work in ("n1", "n2")
    }
    assert years == {"n1": ["2014"], "n2": ["2013"]}
    assert site.loose_ends() == [] and site.is_quiet()


def test_a_shared_period_is_copied_whole_before_it_changes(site):
    site.edit(
        "",
        ":n9 a vivo:MemberRole ; vivo:dateTimeInterval ?period",
        "?job rdfs:label 'Lecturer'@en-US ; vivo:dateTimeInterval ?period",
    )
    site.change("jobs", "2019-09-01,", "2019-09-01,2024").settle()
    ends = "vivo:dateTimeInterval/(vivo:start|vivo:end)/vivo:dateTime ?t BIND (YEAR(?t) AS ?x)"
    assert site.select(f":n9 {ends}") == ["2019"]
    assert site.select(f"?job rdfs:label 'Lecturer'@en-US ; {ends}") == ["2019", "2024"]
    assert site.is_quiet()
