"""What HR, library and grant systems tend to call things. Patterns are for a header as `plain` gives it."""

import re
import unicodedata

NUMBER = "(id|identifier|no|nr|num|number|nummer|code|key|ref|reference)"
PERSON = (
    "(staff|staffmember|employee|empl?|person|personnel|personal|mitarbeiter|faculty|facultymember|payroll|hr|worker"
    "|member|researcher|instructor|teacher|lecturer|recipient|campus)"
)
UNIT = "(home|primary|admin)?(dept|department|unit|org|orgunit|organi[sz]ation(alunit)?|division|abteilung)"
COURSE = "(course|module|class)"
FUNDER = "(sponsor|funder|fundingbody|(funding)?agency)"
PERIOD = "(job|position|appointment|term|service|membership|contract|project|award|grant)"
EMAIL = ".*email(address)?|mail"
GIVEN_NAME = "(first|given|fore)names?|first|vorname|prenom"
FAMILY_NAME = "(last|family|sur)name|last|nachname|nom"
FULL_NAME = f"(full|display)?name|{PERSON}name"
# A staff number. "Faculty code" is a unit's, and "Payroll code" a pay group's.
PERSON_NUMBER = f"(?!(faculty|payroll|campus|hr)code){PERSON}{NUMBER}|(university|uni)id|matricule|pernr"
# An institution's initials before ID, as in UFID.
NOT_INITIALS = "(dept|org|unit|job|pos|post|role|room|site|bldg|session|mgr|boss|tax|pay|row|line|rec|orc|pm|pmc|uu|gu)"
LOCAL_NUMBER = f"(?!{NOT_INITIALS}id)[a-z]{{1,4}}id"
ACCOUNT = "(net|user|login|account)(id|name)|login|eppn|uid"
ANY_ID = "id|identifier|key|uuid|guid|(record|rec|unique|internal|local|source|external)id"
# Somebody else's details, or ones that are not for a public page.
NOT_OWN = "(manager|supervisor|assistant|secretary|emergency|home|private|personal|mobile|cell).*(mail|phone|fax|tel).*"

# For any kind that has the field.
FIELDS = {
    "given_name": GIVEN_NAME,
    "family_name": FAMILY_NAME,
    "middle_name": "middle(names?|initials?)?",
    "email": EMAIL,
    "phone": ".*(tele)?phone(number|no)?|tel|telefon",
    "fax": ".*fax(number|no)?",
    "prefix": "nameprefix|salutation",
    "suffix": "namesuffix",
    "orcid": "orcid(id)?",
    "start": f"{PERIOD}?(start|begin)(date|dt|year)?|(date|valid)?from(date)?|since",
    "end": f"{PERIOD}?end(date|dt|year)?|(date|valid)?to(date)?|until",
    "person_id": PERSON_NUMBER,
    "person": f"{FULL_NAME}|{PERSON}(?<!faculty)(?<!campus)",
    "person.given_name": GIVEN_NAME,
    "person.family_name": FAMILY_NAME,
    "person.email": EMAIL,
    "organization_id": UNIT + NUMBER,
}
JOB_TITLE = "(job|working|business|position|post|appointment)title|(job(code)?|position)(descr?|description|name)|job"
UNIT_NAME = f"{UNIT}(name|descr?|description)?"
FIELDS_OF = {
    "people": {"title": f"{JOB_TITLE}|position", "name": FULL_NAME},
    "organizations": {
        "name": f"{UNIT_NAME}|({FUNDER}|institution|full|display)name|{FUNDER}",
        "abbreviation": "acronyms?|shortname",
        "parent_id": f"parent({UNIT})?{NUMBER}",
        "parent": f"parent({UNIT})?(name)?|partof|reportsto",
        "urls": "website",
    },
    "positions": {"title": f"{JOB_TITLE}|position|post|role", "organization": f"{UNIT_NAME}|school|institute|employer"},
    "memberships": {"organization": f"{UNIT_NAME}|(committee|society|board|association|group)(name)?"},
    "education": {
        "organization": "(institution|university|college|school)(name)?",
        "degree": "qualification|degree(name|type)",
        "field": "subject|discipline|fieldofstudy",
        "end": "(graduation|degree|completion)(date|year)|(date|year)(awarded|conferred)",
    },
    "teaching": {"course_id": COURSE + NUMBER, "course": f"{COURSE}(title|name)?"},
    "courses": {"title": f"{COURSE}(title|name)?", "organization": UNIT_NAME},
    "awards": {
        "award": "(award|prize|honou?r)(name|title)?",
        "organization": "awardedby|awardingbody",
        "date": "(award)?(date|year)(awarded)?",
    },
    "projects": {"title": "project(title|name)"},
    "grants": {
        "title": "(project|grant|award|proposal)(title|name)",
        "amount": "total(award(ed)?|amount|costs?)|(award|grant)amount|amountawarded",
        "award_number": "(sponsor)?(award|grant)(no|number)|sponsorawardid",
        "funder_id": FUNDER + NUMBER,
        "funder": f"{FUNDER}(name)?",
        "principal_investigator_id": f"(pi|principalinvestigator){NUMBER}",
        "principal_investigators": "pis?|piname|principalinvestigator",
        "co_investigators": "co(pi|i|investigator)s?",
        "investigators": "inv|investigator",
        "organization": UNIT_NAME,
    },
    "publications": {
        "title": "(article|paper|publication|document|work|output)title",
        "date": "(publication|pub)(year|date)|published|yearpublished",
        "venue": "journal(title|name)|sourcetitle",
        "authors": "author(names?|list)?",
        "first_page": "pagestart|startpage",
        "last_page": "pageend|endpage",
        "pmid": "pubmedid",
        "keywords": "authorkeywords",
    },
    "journals": {"title": "journal(title|name)?"},
}

# Headers for the number of the row's own record. That of a job or a post is a grade's or a seat's, so it is not here.
OWN_NUMBERS = {
    "people": PERSON_NUMBER,
    "organizations": f"({UNIT}|{FUNDER}|institution){NUMBER}|code",
    "positions": f"(appointment|assignment|contract|employment){NUMBER}",
    "memberships": "membershipid",
    "courses": f"({COURSE}|catalog(ue)?){NUMBER}|code",
    "grants": f"(grant|award|project|proposal|application){NUMBER}",
    "projects": f"project{NUMBER}|code",
    "publications": f"(publication|pub|paper|work|output|item|pure|scopus|wos)id|eid|ut|accession{NUMBER}|handle",
}
# Headers that say which term a row is about, and those that may part two rows which are otherwise alike.
OCCASION = "(academic)?(term|semester|session|year)(code|id)?|section(no|number|id)?"
FURTHER_NUMBERS = f"(job|position|post){NUMBER}|emplrcd"

# Words in the name of a file or a sheet, without a plural's s, besides the kind's own name and noun.
FILE_WORDS = {
    "people": "staff|person|employee|faculty|personnel|directory|researcher",
    "organizations": "organisation|org|unit|department|dept|sponsor|funder",
    "positions": "job|appointment|post|employment|assignment",
    "memberships": "committee|member",
    "education": "degree|qualification",
    "teaching": "taught|instructor",
    "courses": "module|teaching",
    "awards": "honor|honour|prize",
    "grants": "award|funding",
    "publications": "paper|pub|article|work|output",
}
# Headers that few other kinds have, and how much they count for a kind whose needed fields are all there.
TELLING_HEADERS = {
    "organizations": (2, f"{UNIT}{NUMBER}|parent.*|ror"),
    "people": (3, f"{FAMILY_NAME}|(full|display|{PERSON})name|{PERSON_NUMBER}|{EMAIL}|orcid(id)?"),
    "memberships": (5, "(committee|society|board|association|membership).*"),
    "education": (5, "degree.*|qualification"),
    "teaching": (5, f"{COURSE}(title|name|{NUMBER})?"),
    "awards": (5, "(award|prize|honou?r)(name|title)?"),
    "grants": (6, f"{FUNDER}.*|.*amount|pi|principalinvestigator.*"),
    "publications": (5, "doi|pmid|authors?|journal|venue"),
    "patents": (5, "inventors?|patent.*"),
}
# These help to find the header below title rows, besides the names of fields.
COMMON_HEADERS = ("staff no", "employee id", "full name", "job title", "department", "dept", "unit", "email address")
NULL_MARKERS = ("null", "n/a", "#n/a", "-", "none", "unknown", "\\n")


def plain(header: str) -> str:
    """In lower case, without accents, separators or a remark in brackets. "Staff #" is "staffno"."""
    text = unicodedata.normalize("NFKD", re.sub(r"(?<=.)\(.*\)\W*$", "", header)).casefold()
    return re.sub(r"[\W_]", "", text.replace("#", "no"))


def fits(header: str, pattern: str) -> bool:
    return bool(re.fullmatch(pattern, plain(header)))


def is_usual(header: str) -> bool:
    tables = [FIELDS, OWN_NUMBERS, *FIELDS_OF.values()]
    return fits(header, ANY_ID) or any(fits(header, pattern) for table in tables for pattern in table.values())
