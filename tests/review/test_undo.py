from support import JOBS, STAFF, UNITS, WORKS


def undo(site, run):
    site.run("undo", run)
    return site.apply()


def test_undoing_a_first_load_empties_production_and_it_does_not_come_back(site):
    assert undo(site, 1).triples() == set()
    assert site.is_quiet() and site.is_quiet()


def test_undo_restores_exactly_what_was_there(site):
    before = site.triples()
    site.feed(staff=STAFF + "3,Ilse,Brandt,Postdoc,,ib@example.edu,\n", jobs=JOBS + "J3,3,BOT,Fellow,2024,\n")
    site.drop("staff", 2).drop("jobs", "J2").change("jobs", "2019-09-01,", "2018,2025").change(
        "staff", "Lecturer", "Reader"
    ).settle()
    assert site.triples() != before
    assert undo(site, 2).triples() == before
    assert site.is_quiet() and not site.sheet("feedback")
    assert site.change("staff", "Reader", "Dean").night() == {"Quaye, Mirela | title: Lecturer → Dean"}


def test_undo_is_only_a_proposal(site):
    before = site.triples()
    site.run("undo", 1)
    assert site.triples() == before and {row["type"] for row in site.sheet("changes")} == {"undo"}
    site.run("reject", "--all")
    assert site.is_quiet() and site.triples() == before


def test_undo_keeps_later_edits(new_site):
    site = new_site(units=UNITS, staff=STAFF, jobs=JOBS, works=WORKS).settle()
    site.edit("?n vcard:telephone '555-0102'", "?n vcard:telephone '555-7777'")
    undo(site, 1)
    assert site.select("?p a foaf:Person ; rdfs:label ?x") == ["Pell, Osric"]
    assert site.select("?p obo:ARG_2000028/(!rdf:type)/(vcard:telephone|vcard:email|vcard:familyName) ?x") == [
        "555-7777",
        "Pell",
    ]
    assert site.loose_ends() == [] and site.is_quiet()
