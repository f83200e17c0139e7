"""The pairs of mention and person that are a question, whatever they weigh."""

from ingest.matching.authors.fields import (
    AFFILIATION,
    CALLED,
    COAUTHORS,
    EMAIL,
    FAMILY_NAME,
    GIVEN_NAME,
    GROUP,
    INSTITUTION,
    MIDDLE_NAME,
    ORCID,
    TITLE,
    VENUE,
)

SURE_AT = 0.8  # for staff, and for initials
STAFF_ASKED_AT = 0.2

SAME_ORCID = ORCID.among("same ORCID iD")
OTHER_NAME = f"({GIVEN_NAME.among('differs')} or {FAMILY_NAME.among('differs')})"
WHOLE_NAME = GIVEN_NAME.among("same", "swapped with the family name")
PERSONAL = f"""({EMAIL.among("same")} or {SAME_ORCID} or {COAUTHORS.at_least("one shared")}
    or {GROUP.at_least("share a co-author with theirs")})"""
THEIR_UNIT = f"""({AFFILIATION.among("their unit, at this institution", "their unit's name")}
    or {GROUP.among("one names their unit")})"""
THEIR_FIELD = f"""({TITLE.at_least("near their topics")}
    or ({VENUE.at_least("one that they have used")} and {TITLE.at_least("touches their topics")}))"""
PROFILE_FITS = f"""({COAUTHORS.at_least("a common family name and initial shared")} or {CALLED.among("agrees")}
    or {TITLE.at_least("touches their topics")} or {VENUE.at_least("named a little like theirs")}
    or {INSTITUTION.at_least("named alike, or in the same town")})"""
AT_HOME = f"(located = 'home' or home_email or {GROUP.among('one names this institution')})"
# How many of the staff would fit the name by chance.
CHANCE = f"""(if({WHOLE_NAME}, long_share, short_share / if({MIDDLE_NAME.among("agrees")}, 20, 1))
    * (select count(*) from m_persons))"""

# The limits on CHANCE allow for what no labelled set shows: a harvest holds far more strangers, and an institution far
# more authors, than its directory has people.
DOUBT = f"""case
    when {ORCID.among("differs")} or {OTHER_NAME} then true
    when {SAME_ORCID} and {GIVEN_NAME.among("similar spelling")} then true
    when (home or not {WHOLE_NAME}) and probability < {SURE_AT} then true
    when {PERSONAL} then false
    when {CALLED.among("differs")} then true
    when home and located in ('elsewhere', 'unclear') and not home_email then true
    when {THEIR_UNIT} or {THEIR_FIELD} then false
    when home and namesakes > 1 and runner_up is not null then true
    when home and {AT_HOME} then {CHANCE} > 0.01
    when home then {CHANCE} > 0.001 or not {WHOLE_NAME}
    else not {WHOLE_NAME} and not {PROFILE_FITS} end"""

# Publishers misplace iDs, and people change their names. A missed work of the staff's costs more than a question.
ALWAYS_ASKED = f"""{SAME_ORCID} or (home and any_probability >= {STAFF_ASKED_AT}
    and probability >= coalesce(runner_up_probability, 0) / 20)"""
