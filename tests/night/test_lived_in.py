"""VIVO's own sample university as production, with feeds that describe the same things."""

from support import NAMESPACE

FEEDS = {
    "organizations": """id,name,type,parent_id
U,Sample University,University,
S,College of Science,College,U
A,College of Arts and Humanities,College,U
PHY,Physics,Department,S
CHE,Chemistry,,S
HIS,History,Academic Department,A
ENG,English,Academic Department,A
MUS,Music,Academic Department,A
CIT,California Institute of Technology,University,
NSF,National Science Foundation,Funding Organization,
""",
    "people": """id,given_name,middle_name,family_name,title,type,research_areas
1,Patricia,,Roberts,Professor and Chair,Faculty Member,Rhetoric|Derrida
2,Suzanne,K,Powell,Assistant Professor,Faculty Member,
3,Andrew,,Bogart,Associate Professor,Faculty Member,rhetoric
4,Jasper,I.,Peters,Professor and Associate Dean,Faculty Member,
5,Franklin,James,Pierce,Professor Emeritus,Emeritus Faculty,
6,Claudia,,Martinez,Postdoctoral Researcher,Postdoc,
""",
    "positions": """id,person_id,organization_id,title,start,end
1,5,HIS,Assistant Professor,1980,1988
2,5,HIS,Associate Professor,1988-09-01,1992
3,5,HIS,Professor,1992,2014
4,4,PHY,Professor,1989,
5,4,CHE,Professor,1992,
6,4,S,Associate Dean for Research,2014,
7,4,CIT,Associate Professor,1984,1988
8,3,ENG,Associate Professor,2012,
9,1,ENG,Professor,,
10,2,MUS,Assistant Professor,2016,
11,6,PHY,Postdoctoral Researcher,2016-02,
""",
    "publications": """id,title,authors,venue,year,volume,issue,pages,publisher
1,Derrida's influence on political rhetoric,"Bogart, A|Roberts, P|Stevens, EK",Journal of Political Rhetoric,2015,15,2,1-54,
2,Derrida and Political Discourse,Patricia Roberts,,2001,,,,University of California Press
3,Twitter as Rhetoric,"Roberts, Patricia",Social Media as Discourse,2013,,,245-289,John Wiley
4,Solo performance of Aida with Philadelphia Orchestra,"Powell, Suzanne",,2016,,,,
""",
    "grants": "id,title,funder_id,start,end,principal_investigator_id,organization_id\n1,NSF Postdoctoral training award,NSF,2016,2017,6,PHY\n",
    "awards": "id,person_id,award,organization_id,year\n1,1,Teacher of the Year,A,2001\n",
    "teaching": "id,person_id,course,title,start\n1,1,ENC 4013 -- Senior Studies,Instructor,1998\n",
    "education": "id,person_id,school,degree,field,start,end\n1,1,Harvard University,Ph.D.,Rhetoric,1992,1997\n",
    "memberships": "id,person_id,organization,title,start\n1,1,University Undergraduate Curriculum Committee,Chair,2015\n",
}


def test_everything_is_adopted_with_no_duplicate_and_no_retraction(new_site, shared):
    site = new_site(production=f'kind = "dump"\npath = "{shared}/data/vivo/sample/sample-data.n3"', **FEEDS)
    assert site.night() == {
        "Derrida and Political Discourse | rank of author Roberts, Patricia [profile]: 1",
        "Twitter as Rhetoric | rank of author Roberts, Patricia [profile]: 1",
        "Solo performance of Aida with Philadelphia Orchestra | rank of author Powell, Suzanne Katrinsky [profile]: 1",
    }
    assert site.status["triples"] == {"add": 3, "retract": 0}
    assert site.questions == [] and site.sheet("problems") == []


BY_FORM = """
:mq a foaf:Person ; rdfs:label "Quaye, Mirela"@en-US ; obo:RO_0000053 :teaches, :sits .
:book a bibo:Book ; rdfs:label "Mosses of drained fens"@en-US ; bibo:doi "10.5555/w1" ; vivo:relatedBy :wrote .
:wrote a vivo:Authorship ; vivo:rank 1 ; vivo:relates :book, :card .
:card a vcard:Individual ; rdfs:label "Quaye, Mirela"@en-US ; vivo:relatedBy :wrote ; vcard:hasName :name .
:name a vcard:Name ; vcard:familyName "Quaye"@en-US ; vcard:givenName "Mirela"@en-US .
:teaches a vivo:TeacherRole ; vivo:roleContributesTo :course . :course a vivo:Course ; rdfs:label "Bryology"@en-US .
:sits a vivo:MemberRole ; obo:BFO_0000054 :senate, :meeting . :senate a foaf:Organization ; rdfs:label "Senate"@en-US .
:fens a vivo:Grant ; rdfs:label "Fens"@en-US ; vivo:totalAwardAmount "100 USD" .
:bogs a vivo:Grant ; rdfs:label "Bogs"@en-US ; vivo:totalAwardAmount "$200" .
"""


def test_what_was_entered_another_way_is_recognised_and_not_doubled(new_site):
    site = new_site(
        seed=BY_FORM,
        settings={"": 'language = "en-GB"'},
        units="id,name\nS,Senate\n",
        staff=f"id,iri,name\n1,{NAMESPACE}mq,Mirela Quaye\n",
        works='id,title,authors,author_ids,doi\nW1,Mosses of drained fens,"Quaye, Mirela",1,10.5555/w1\n',
        teaching="id,person_id,course\nT1,1,Bryology\n",
        memberships="id,person_id,organization_id\nM1,1,S\n",
        grants=f"id,iri,title,amount\n1,{NAMESPACE}fens,Fens,100 EUR\n2,{NAMESPACE}bogs,Bogs,200 USD\n",
    )
    assert 'set language = "en-us"' in site.run("nightly", expect=2).lower()
    site.settings[""] = 'language = "en"'
    site.feed().settle()
    assert len(site.select("?x a ?class VALUES ?class { vivo:TeacherRole vivo:MemberRole }")) == 2
    assert site.select("?x rdfs:label ?label FILTER (LANG(?label) = 'en')") == []
    assert site.select(":wrote vivo:relates ?x") == [NAMESPACE + "book", NAMESPACE + "mq"]
    assert site.select(":card ?p ?x") == []
    assert [question["name"] for question in site.questions] == ["Fens"]
