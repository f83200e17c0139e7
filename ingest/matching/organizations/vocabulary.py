"""The words that recur in the names of organisations, in their common languages and abbreviations."""

# ruff: noqa: SIM905

import re
from functools import lru_cache

SMALL_WORDS = frozenset(
    """the of and at in for on to de del della delle dei degli dell di da do dos das du des
    la le les el los las y e et en em und fur fuer der zu im am van voor studi sa from""".split()
)

# Each stem, with a pattern for the words that it stands for.
STEMS = {
    "university": r"uni|univ|un[iy][vw]ersi?[dty]?(y|ies|e|a|at|aet|ad|ade|eit|et|etet|itet|tet|ytet|as|atea|esi|i|y)"
    r"|univerz\w+|universite\w*|uniwersytet\w*|universitats|universitaria|universitario|universitaire|universitari",
    "institute": r"inst|i[n]?st[iy]tut(e|es|o|os|i|et|ul|t)?|instituut",
    "hospital": r"hosp|hospitals?|hopital|hopitaux|ospedale|hospitalier|hastanesi|ziekenhuis|krankenhaus|klinikum",
    "center": r"ctr|cntr|cent|cent(er|re|ro|rum)s?|zentrum",
    "laboratory": r"labs?|laborato(ry|ries|ire|rio|ri|rium)",
    "department": r"dept?|dpt|dpto|depart[ae]?ment[os]?|dipartimento",
    "school": r"sch|schools?|ecole|escuela|escola|scuola",
    "college": r"coll|colleges?",
    "faculty": r"fac|facult(y|e|ad|y|a)|faculdade|fakultat",
    "division": r"div|division",
    "academy": r"acad|a[ck]+adem(y|ie|ia)",
    "national": r"natl?|na[tcz]ional(e|es|i)?",
    "international": r"intl?|internat|interna[tcz]ional(e|es)?",
    "technology": r"tech|techn|technol|tech?nolog(y|ies|ie|ia|ical|ic[oa]|ique)|tech?ni(cal|sche|c[oa]|que)|teknik",
    "polytechnic": r"polytech|pol[yi]tech?ni(c|cal|que|c[oa]|ka)",
    "science": r"sci|sciences?|scientifi(c|que)|ciencias?|scienze|cientificas?",
    "medical": r"med|medic(al|ine|ina|a|ale)|medecine|medizin(ische)?",
    "research": r"res|rsch|research|recherches?|ricerca|ricerche|investigacion(es)?|pesquisas?",
    "engineering": r"eng|engn|engr|engg|engineering",
    "agriculture": r"agr|agri|agric|agricultur(e|al)",
    "foundation": r"fou|fdn|fdtn|fndn|found|fo?u?ndation|fundacion|fundacao|fondazione",
    "association": r"assn|assoc|asso|association",
    "society": r"soc|society",
    "corporation": r"corp|corporation",
    "council": r"cncl|council",
    "american": r"amer|american",
    "health": r"hlth|health",
    "service": r"svcs?|serv|services?",
    "administration": r"admin|adm|administration",
    "government": r"govt|government",
    "county": r"cty|cnty|county",
    "saint": r"st|saint|sankt",
    "mount": r"mt|mount",
    "catholic": r"catholi(c|que)|cat+olica|katholieke",
    "federal": r"fed|federale?",
    "state": r"state|estadual|estado",
    "autonomous": r"autonom(ous|a|o)",
    "california": r"calif",
    "physics": r"phys|physics|physik|physique|fisica",
    "chemistry": r"chem|chemistry|chemie|chimie|quimica",
    "information": r"inf|inform|information",
}
STEM = re.compile("|".join(f"(?P<{stem}>{pattern})" for stem, pattern in STEMS.items()))

# Ordinals, places in other languages, and other spellings.
SYNONYMS = dict(
    pair.split("=")
    for pair in """1st=first 2nd=second 3rd=third 4th=fourth 5th=fifth 6th=sixth 7th=seventh 8th=eighth 9th=ninth
    munchen=munich muenchen=munich koln=cologne koeln=cologne wien=vienna hannover=hanover nurnberg=nuremberg
    praha=prague warszawa=warsaw cracow=krakow moskva=moscow kiev=kyiv lisboa=lisbon sevilla=seville roma=rome
    milano=milan torino=turin napoli=naples firenze=florence padova=padua genova=genoa venezia=venice geneve=geneva
    bruxelles=brussels antwerpen=antwerp gent=ghent goteborg=gothenburg kobenhavn=copenhagen bucuresti=bucharest
    bangalore=bengaluru mysore=mysuru programme=program organisation=organization defence=defense
    paediatric=pediatric institution=institute""".split()
)

LEGAL_FORMS = frozenset("""inc incorporated ltd limited llc plc co gmbh ag kg spa bv nv pty pvt""".split())
SMALL_WORDS |= LEGAL_FORMS
UNITS = frozenset("""department division faculty school section unit program programme group office chair""".split())
BODIES = frozenset(
    """university institute hospital center laboratory college academy foundation
    association society corporation council clinic museum ministry agency polytechnic
    observatory company trust""".split()
)
POSTAL = frozenset("po box gpo postfach cedex bp".split())
COMMON = UNITS | BODIES | (STEMS.keys() - {"california"})

US_STATES = re.split(
    r",\s+",
    """AL Alabama, AK Alaska, AZ Arizona, AR Arkansas, CA California, CO Colorado, CT Connecticut,
    DE Delaware, FL Florida, GA Georgia, HI Hawaii, ID Idaho, IL Illinois, IN Indiana, IA Iowa,
    KS Kansas, KY Kentucky, LA Louisiana, ME Maine, MD Maryland, MA Massachusetts, MI Michigan,
    MN Minnesota, MS Mississippi, MO Missouri, MT Montana, NE Nebraska, NV Nevada, NH New Hampshire,
    NJ New Jersey, NM New Mexico, NY New York, NC North Carolina, ND North Dakota, OH Ohio, OK Oklahoma,
    OR Oregon, PA Pennsylvania, RI Rhode Island, SC South Carolina, SD South Dakota, TN Tennessee,
    TX Texas, UT Utah, VT Vermont, VA Virginia, WA Washington, WV West Virginia, WI Wisconsin,
    WY Wyoming, DC District of Columbia""",
)

STATE_CODES = frozenset(state[:2] for state in US_STATES)
STATE_ABBREVIATIONS = STATE_CODES.union(
    """Ala Ariz Ark Colo Conn Fla Ga Ill Kans Ky Md Mass Mich Minn Nebr Nev Okla Oreg Pa Tenn Tex Va Vt Wash Wis Wisc
    Wyo""".split()
)

# The first name is the one that the others stand for.
COUNTRY_NAMES = [
    "United States|USA|US|United States of America|" + "|".join(state[3:] for state in US_STATES),
    "United Kingdom|UK|England|Scotland|Wales|Northern Ireland|Great Britain|GB",
    "China|PR China|PRC|Peoples Republic of China",
    "South Korea|Korea|Republic of Korea",
    "Russia|Russian Federation|USSR",
    "Germany|Deutschland|FRG|DDR",
    "Netherlands|Holland|Nederland",
    "Turkey|Türkiye",
    "Czechia|Czech Republic",
    "Brazil|Brasil",
    "Spain|España",
    "Italy|Italia",
    "Switzerland|Schweiz|Suisse",
    "Poland|Polska",
    "Vietnam|Viet Nam",
    "Taiwan|ROC|Republic of China",
]

# Addresses and registers give either for one place.
TERRITORIES = {"Hong Kong": "China", "Macao": "China", "Puerto Rico": "United States"}


@lru_cache(maxsize=500_000)
def stem(word: str) -> str:
    """The form in which a lower-case word is compared."""
    if found := STEM.fullmatch(word):
        return str(found.lastgroup)
    word = SYNONYMS.get(word, word).replace("ae", "a").replace("oe", "o").replace("ue", "u")
    return word[:-1] if len(word) > 4 and word[-1] == "s" else word
