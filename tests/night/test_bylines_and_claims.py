"""Bylines that change, and people who say that a work is theirs."""

import pytest

A, B = "0000-0002-1825-0097", "0000-0002-1694-233X"
ROSSIS = "id,given_name,family_name,orcid\n1,Maria,Rossi,\n2,Mario,Rossi,\n"
BYLINE = """?a a vivo:Authorship ; vivo:relates ?who OPTIONAL { ?a vivo:rank ?rank }
    { ?who a foaf:Person ; rdfs:label ?name } UNION { ?who vcard:hasName/vcard:familyName ?name }
    BIND (CONCAT(COALESCE(STR(?rank), '-'), ' ', ?name) AS ?x)"""
CLAIMS = "id,doi,author_ids\n1,10.5555/a1,1\n"


def work(authors, orcids=""):
    return f'id,title,doi,authors,authors.orcid\nW1,Lichens and air quality,10.5555/a1,"{authors}",{orcids}\n'


@pytest.mark.parametrize(
    ("name", "shown"), [("Mario", "1 Rossi, Mario"), ("Marius", "1 Rossi"), ("M.", "1 Rossi, Maria")]
)
def test_a_corrected_name_takes_the_work_along(new_site, name, shown):
    site = new_site(staff=ROSSIS, works=work("Rossi, Maria|Roe, Jan")).settle()
    assert site.change("works", "Maria", name).settle().select(BYLINE) == [shown, "2 Roe"]
    assert site.night() == set()


def test_a_gained_id_links_its_bylines_and_unlinks_those_with_another(new_site):
    site = new_site(staff=ROSSIS, works=work("Rossi, Maria|Rossi, M", f"{B}|{A}")).settle()
    assert "1 Rossi, Maria" in site.select(BYLINE)
    site.change("staff", "Maria,Rossi,", f"Maria,Rossi,{A}").night()
    assert site.settle().select(BYLINE) == ["1 Rossi", "2 Rossi, Maria"]


def test_a_link_made_by_hand_outlasts_a_new_affiliation(new_site):
    seed = """:w a bibo:Article ; rdfs:label "Lichens and air quality"@en-US ; bibo:doi "10.5555/a1" ; vivo:relatedBy :a .
        :a a vivo:Authorship ; vivo:rank 1 ; vivo:relates :w, :p . :p a foaf:Person ; rdfs:label "Rossi, Maria"@en-US ;
        vivo:relatedBy :a ."""
    works = 'id,title,doi,authors,authors.affiliation\nW1,Lichens and air quality,10.5555/a1,"Rossi, M",{}\n'
    site = new_site(seed=seed, staff=ROSSIS, works=works.format("")).settle()
    assert site.feed(works=works.format("University of Ely")).settle().select(BYLINE) == ["1 Rossi, Maria"]


@pytest.mark.parametrize("order", [("deposits", "works"), ("works", "deposits")])
@pytest.mark.parametrize(
    ("authors", "shown", "questions"),
    [
        ("Ames, Ro|Rossi, M|Bell, Io", ["1 Ames", "2 Rossi, Maria", "3 Bell"], 0),
        ("Ames, Ro|Harbeck, Maria", ["1 Ames", "2 Rossi, Maria"], 0),
        ("Ames, Ro|Bell, Io", ["- Rossi, Maria", "1 Ames", "2 Bell"], 0),
        ("Rossi, M|Rossi, M.", ["1 Rossi", "2 Rossi"], 2),
    ],
)
def test_a_claim_links_its_person_in_place(new_site, order, authors, shown, questions):
    feeds = {"deposits": CLAIMS, "works": work(authors)}
    site = new_site(staff=ROSSIS, **{name: feeds[name] for name in order}).settle()
    assert (site.select(BYLINE), len(site.questions)) == (shown, questions)


def test_a_claimant_among_namesakes_goes_where_the_curator_says(new_site):
    site = new_site(staff=ROSSIS, deposits=CLAIMS, works=work("Rossi, M|Rossi, M.A.")).settle()
    site.run("decide", next(question["id"] for question in site.questions if "A" in question["name"]), "same")
    assert site.settle().select(BYLINE) == ["1 Rossi", "2 Rossi, Maria"] and site.night() == set()


def test_a_claim_takes_the_place_of_a_name_card_in_vivo(new_site):
    seed = """:w a bibo:Article ; rdfs:label "Lichens"@en-US ; bibo:doi "10.5555/a1" ; vivo:relatedBy :a .
        :a a vivo:Authorship ; vivo:rank 3 ; vivo:relates :w, :c . :c a vcard:Individual ; vivo:relatedBy :a ;
        vcard:hasName :n . :n a vcard:Name ; vcard:familyName "Rossi"@en-US ; vcard:givenName "M"@en-US ."""
    site = new_site(seed=seed, staff=ROSSIS, deposits=CLAIMS).settle()
    assert site.select(BYLINE) == ["3 Rossi, Maria"] and site.is_quiet()


def test_an_author_goes_without_a_rank_that_one_added_by_hand_has(new_site):
    site = new_site(staff=ROSSIS, works=work("Rossi, Maria")).settle()
    site.edit(
        "",
        ":a a vivo:Authorship ; vivo:rank 2 ; vivo:relates ?w, ?p . ?w vivo:relatedBy :a . ?p vivo:relatedBy :a",
        "?w bibo:doi ?doi . ?p rdfs:label 'Rossi, Mario'@en-US",
    )
    site.feed(works=work("Rossi, Maria|Zed, Ann|Yew, Bo")).settle()
    assert site.select(BYLINE) == ["- Zed", "1 Rossi, Maria", "2 Rossi, Mario", "3 Yew"] and site.is_quiet()


def test_an_id_on_a_relative_does_not_take_the_link(new_site):
    works = f'id,title,authors,authors.orcid,authors.email\n1,Lichens,"Zhang, Wen|Zhang, Wei",{A}|,|wz@example.edu\n'
    site = new_site(staff=f"id,name,orcid,email\n1,Wei Zhang,{A},wz@example.edu\n", works=works).settle()
    assert site.select(BYLINE) == ["1 Zhang", "2 Zhang, Wei"]


def test_claims_that_come_before_their_work_wait_for_it(new_site):
    site = new_site(staff=ROSSIS, deposits=CLAIMS + "2,10.5555/a1,2\n").settle()
    assert {row["problem"] for row in site.sheet("problems")} == {
        "it has no title, so it waits until VIVO or another source has it"
    }
    assert site.feed(works=work("Rossi, Mario|Rossi, Maria")).settle().select(BYLINE) == [
        "1 Rossi, Mario",
        "2 Rossi, Maria",
    ]


def test_a_work_has_the_byline_of_its_best_version(new_site):
    rows = "id,title,doi,authors\n1,Moss in fens,10.21203/rs.3.rs-1/v1,Ro Ames\n2,Moss in fens,10.21203/rs.3.rs-1/v2,Io Bell|Ro Ames\n"
    assert new_site(works=rows).settle().select(BYLINE) == ["1 Bell", "2 Ames"]


def test_a_work_has_the_title_of_the_version_whose_doi_it_has(new_site):
    site = new_site(
        works="id,title,doi\n1,Moss in fens,10.7554/eLife.90001.1\n2,Mosses in fens,10.7554/eLife.90001.3\n"
    )
    assert site.settle().select("?w bibo:doi ?doi ; rdfs:label ?x") == ["Mosses in fens"]


def test_an_author_whose_removal_was_rejected_keeps_the_rank(new_site):
    site = new_site(staff=ROSSIS, works=work("Rossi, Maria|Zed, Ann")).settle()
    site.feed(works=work("Zed, Ann")).night()
    site.run("reject", site.change_id("Lichens and air quality") + ".1")
    assert site.settle().select(BYLINE) == ["- Zed", "1 Rossi, Maria"]
