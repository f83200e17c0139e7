"""The RDF that the shapes give, for a record of every kind."""

import pyoxigraph
import pyshacl
import pytest
import rdflib
from support import ALL_PREFIXES, NAMESPACE, Site

from ingest.model.shapes.compile import load_shapes
from ingest.model.shipped import shipped

FEEDS = {
    "organizations": """id,name,type,parent_id,ror,abbreviation,email,urls
U,Fenland University,University,,https://ror.org/02y3ad647,FU,info@example.edu,https://example.edu
B,Botany,Academic Department,U,,,,
C,Ethics Committee,Committee,U,,,,
""",
    "people": """id,given_name,middle_name,family_name,suffix,prefix,type,title,email,other_emails,phone,fax,urls,orcid,scopus_id,research_areas,keywords,overview
1,Mirela,J,Quaye,Jr.,Dr,Faculty Member,Professor,mq@example.edu,m@example.org|q@example.org,555-0101,555-0100,https://example.org/a b>,0000-0002-1825-0097,123,Peat|Mosses,fens,I study mosses.
""",
    "positions": "id,person_id,organization_id,type,title,start,end,rank\n1,1,B,Faculty,Professor,2019-09,2031,1\n",
    "journals": "id,title,issn,publisher\n1,Field Notes,1234-5679,Fen Press\n",
    "publications": """id,type,title,authors,editors,venue,date,volume,issue,pages,doi,pmid,isbn,status,concepts,keywords,url,abstract
1,Journal Article,Carbon storage by mosses,"Quaye, Mirela J|Brandt, Ilse",,Field Notes,2019,4,2,123-9,10.5555/A,12,,published,Peat,carbon,https://example.org/1,It is stored.
2,Chapter,Mosses of the northern fens,"Quaye, Mirela J","Lund, Per",A Handbook of Wetlands,2020-05-03,,,,,,978-0-306-40615-7,,,,,
""",
    "grants": """id,title,funder,amount,start,end,principal_investigator_id,co_investigators,organization_id,publication_ids
1,Rewetting the fens,Wetland Council,"1,200.50",2022,2026,1,"Brandt, Ilse",B,1
""",
    "projects": "id,title,description,start,participant_ids,grant_ids\n1,Fen survey,Counting mosses.,2021,1,1\n",
    "patents": 'id,title,number,inventors,filed,issued,assignee_ids\n1,A peat corer,US 1234567,"Quaye, Mirela J",2018-02-01,2020-06-02,U\n',
    "awards": "id,person_id,award,organization_id,year\n1,1,Moss Medal,U,2001\n",
    "teaching": "id,person_id,course,title,start\n1,1,BOT 101,Instructor,2020\n",
    "education": "id,person_id,school,degree,field,end\n1,1,Moorland Institute,PhD,Botany,1997\n",
    "memberships": "id,person_id,organization_id,type,title,start\n1,1,C,Leader Role,Chair,2022\n",
}

# What each of VIVO's list views needs in order to show the thing. ?me is the person.
SHOWS = {
    "name": "?me rdfs:label 'Quaye, Mirela J'@en-US ; obo:ARG_2000028 [ a vcard:Individual ; obo:ARG_2000029 ?me ;"
    "vcard:hasName [ a vcard:Name ; vcard:givenName ?g ; vivo:middleName ?m ; vcard:familyName ?f ] ]",
    "contact": "?me obo:ARG_2000028 [ vcard:hasEmail [ a vcard:Email , vcard:Work ; vcard:email 'mq@example.edu' ] ;"
    "vcard:hasTelephone [ a vcard:Telephone , vcard:Fax ; vcard:telephone '555-0100' ] ; vcard:hasTitle/vcard:title ?t ;"
    "vcard:hasURL [ a vcard:URL ; vcard:url 'https://example.org/a%20b%3E'^^xsd:anyURI ] ]",
    "orcid": "?me vivo:orcidId <http://orcid.org/0000-0002-1825-0097> . <http://orcid.org/0000-0002-1825-0097> a owl:Thing",
    "research area": "?me vivo:hasResearchArea [ a skos:Concept ; rdfs:label 'Peat'@en-US ; vivo:researchAreaOf ?me ; vivo:subjectAreaOf ?w ]",
    "unit": "?unit a foaf:Organization ; obo:BFO_0000050 [ a foaf:Organization ; obo:BFO_0000051 ?unit ]",
    "position": "?me vivo:relatedBy [ a vivo:Position , vivo:FacultyPosition ; vivo:relates ?me , [ a foaf:Organization ; rdfs:label ?unit ] ;"
    "vivo:dateTimeInterval/vivo:start [ vivo:dateTime '2019-09-01T00:00:00'^^xsd:dateTime ; vivo:dateTimePrecision vivo:yearMonthPrecision ] ]",
    "article": "?me vivo:relatedBy [ a vivo:Authorship ; vivo:rank 1 ; vivo:relates ?w ] . ?w a bibo:AcademicArticle ; rdfs:label ?t ;"
    "bibo:doi '10.5555/a' ; bibo:pageEnd '129' ; vivo:hasPublicationVenue [ a bibo:Journal ; rdfs:label ?j ; vivo:publicationVenueFor ?w ] ;"
    "vivo:dateTimeValue [ vivo:dateTime '2019-01-01T00:00:00'^^xsd:dateTime ; vivo:dateTimePrecision vivo:yearPrecision ]",
    "outside author": "?a a vivo:Authorship ; vivo:rank 2 ; vivo:relates ?card . ?card a vcard:Individual ; vivo:relatedBy ?a ;"
    "vcard:hasName/vcard:familyName 'Brandt'@en-US FILTER NOT EXISTS { ?card rdfs:label ?label }",
    "chapter": "?w a bibo:Chapter ; bibo:isbn13 '9780306406157' ; vivo:hasPublicationVenue [ a bibo:Book ; rdfs:label ?t ] ;"
    "vivo:relatedBy [ a vivo:Editorship ; vivo:relates/vcard:hasName/vcard:familyName 'Lund'@en-US ]",
    "grant": "?me obo:RO_0000053 [ a vivo:PrincipalInvestigatorRole ; obo:RO_0000052 ?me ; vivo:relatedBy ?g ] ; vivo:relatedBy ?g ."
    "?g a vivo:Grant ; rdfs:label ?t ; vivo:totalAwardAmount '1200.50' ; vivo:assignedBy [ a vivo:FundingOrganization ; vivo:assigns ?g ] ;"
    "vivo:relates ?me , ?unit , [ a vivo:AdministratorRole ; obo:RO_0000052 ?unit ] ,"
    "[ a vivo:CoPrincipalInvestigatorRole ; obo:RO_0000052/vcard:hasName ?n ] ; vivo:supportedInformationResource ?w",
    "project": "?me obo:RO_0000053 [ a vivo:ResearcherRole ; rdfs:label ?r ; obo:BFO_0000054 ?p ] . ?p a vivo:Project ; rdfs:label ?t ."
    "?grant vivo:fundingVehicleFor ?p",
    "patent": "?me vivo:relatedBy [ a vivo:Authorship ; vivo:relates ?p ] . ?p a bibo:Patent ; rdfs:label ?t ; vivo:assignee ?u ;"
    "vivo:dateTimeValue/vivo:dateTime '2020-06-02T00:00:00'^^xsd:dateTime ; vivo:dateFiled ?filed",
    "award": "?me vivo:relatedBy ?r . ?r a vivo:AwardReceipt ; rdfs:label 'Moss Medal (Quaye, Mirela J - 2001)'@en-US ;"
    "vivo:assignedBy ?u ; vivo:relates [ a vivo:Award ; rdfs:label ?t ; vivo:relatedBy ?r ]",
    "teaching": "?me obo:RO_0000053 [ a vivo:TeacherRole ; vivo:dateTimeInterval ?i ; obo:BFO_0000054 [ a vivo:Course ; rdfs:label ?t ] ]",
    "education": "?me obo:RO_0000056 [ a vivo:EducationalProcess ; obo:RO_0000057 ?me , ?school ; obo:RO_0002234 ?d ] ."
    "?school a foaf:Organization ; rdfs:label ?t ; vivo:assigns ?d . ?d a vivo:AwardedDegree ; rdfs:label 'Quaye, Mirela J: Ph.D.'@en-US ;"
    "vivo:relates ?me , <http://vivoweb.org/ontology/degree/academicDegree98>",
    "membership": "?me obo:RO_0000053 [ a vivo:LeaderRole ; vivo:roleContributesTo ?c ] . ?c a vivo:Committee ; rdfs:label ?t "
    "FILTER NOT EXISTS { ?c a foaf:Organization }",
}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("every-kind"), **FEEDS)
    site.night()
    site.added = site.pending("add.nt")
    assert site.sheet("problems") == [] and site.questions == []
    return site.apply()


@pytest.fixture(scope="module")
def ontology(shared):
    graph = rdflib.Graph()
    for name in ("vivo.owl", "dateTimeValuePrecision.owl", "documentStatus.owl", "academicDegree.rdf"):
        graph.parse(shared / "data/vivo/ontology" / name, format="xml")
    return graph


def shapes_graph():
    graph = rdflib.Graph()
    for path in shipped("ontology").glob("*.ttl"):
        graph.parse(path)
    return graph


def test_each_kind_meets_the_conditions_of_vivos_views(site):
    assert [name for name, pattern in SHOWS.items() if not site.select(f"{pattern} BIND (1 AS ?x)")] == []


def test_the_output_is_strict_n_triples_and_passes_the_shapes(site):
    assert len(list(pyoxigraph.parse(site.added, pyoxigraph.RdfFormat.N_TRIPLES))) == len(site.added.splitlines())
    data = rdflib.Graph().parse(data=site.added, format="nt")
    conforms, _, text = pyshacl.validate(data, shacl_graph=shapes_graph())
    assert conforms, text
    data.remove((None, rdflib.URIRef(ALL_PREFIXES["vivo"] + "dateTimePrecision"), None))
    assert not pyshacl.validate(data, shacl_graph=shapes_graph())[0]


def test_every_term_in_the_shapes_and_the_output_is_in_vivos_ontology(site, ontology):
    graph = shapes_graph().parse(data=site.added, format="nt")
    not_vivos = (
        "urn:vivo-ingest:",
        "http://www.w3.org/ns/shacl#",
        "http://orcid.org/",
        NAMESPACE,
        *(ALL_PREFIXES[p] for p in ("rdf", "rdfs", "xsd", "owl")),
    )
    terms = {
        term
        for triple in graph
        for term in triple
        if isinstance(term, rdflib.URIRef) and not str(term).startswith(not_vivos)
    }
    assert len(terms) > 200 and sorted(terms - set(ontology.subjects())) == []


def test_the_shipped_class_tree_and_degrees_agree_with_vivos(ontology):
    shapes = load_shapes()
    for child, parent in shapes.subclasses:
        assert (rdflib.URIRef(child), rdflib.RDFS.subClassOf, rdflib.URIRef(parent)) in ontology
    for degree in (term for term, of in shapes.individuals if of.endswith("AcademicDegree")):
        assert str(ontology.value(rdflib.URIRef(degree), rdflib.RDFS.label)).startswith(shapes.labels[degree] + " ")


def test_the_second_night_is_empty_and_emptied_feeds_leave_nothing(site):
    assert site.loose_ends() == [] and site.is_quiet()
    copy = site.copy(site.folder.with_name("emptied"))
    copy.feed(**{name: text.splitlines()[0] for name, text in FEEDS.items()})
    copy.night(*(f"--accept={name}" for name in FEEDS))
    assert copy.apply().triples() == set()


def test_a_site_extends_a_kind_and_adds_one_by_shapes_alone(new_site):
    site = new_site(staff="id,name,netid\n1,Mirela Quaye,mq1\n", instruments="id,name,keeper_id\n1,Peat corer,1\n")
    (site.folder / "ontology").mkdir()
    (site.folder / "ontology/local.ttl").write_text("""
        @prefix sh: <http://www.w3.org/ns/shacl#> . @prefix ingest: <urn:vivo-ingest:> . @prefix local: <urn:local:> .
        ingest:people sh:property [ sh:name "netid" ; sh:path local:networkId ; ingest:value "code" ; sh:maxCount 1 ] .
        local:shape ingest:kind "instruments" ; ingest:noun "instrument" ; sh:targetClass local:Tool ; ingest:base local:Tool ;
            sh:property ingest:name , [ sh:name "keeper" ; sh:path local:keeper ; ingest:refersTo "people" ; sh:maxCount 1 ] .""")
    assert site.settle().select(
        "?tool a <urn:local:Tool> ; <urn:local:keeper>/<urn:local:networkId> ?x FILTER (LANG(?x) = '')"
    ) == ["mq1"]
    assert site.is_quiet()
