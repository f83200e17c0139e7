"""The merge policy: what happens to a field, given B (the ledger's base), W (wanted tonight) and P (production now).

    keep      nothing to do               found     W is in production, and becomes the base
    forget    the base lapses             edited    a change made in VIVO stands
    conflict  ask a curator               add, replace, remove    propose it

A condition is SQL on a row of comparing/comparisons.sql, with the `outcome` so far. Any table that it reads goes in
`reads`. Users see a rule's name and its reason in `why` and `show`.
"""

from typing import NamedTuple


class Rule(NamedTuple):
    name: str
    when: str
    then: str  # an outcome, or SQL that gives one
    reason: str
    reads: str = ""


PROPOSED = "outcome in ('add', 'replace', 'remove')"

# fmt: off
# The first of these that fits gives the outcome.
DECIDING = (
    Rule("only in VIVO", "w is null and b is null", "keep", "No source has ever given it."),
    Rule("gone from both", "w is null and p is null", "forget", "The source and VIVO have both dropped it."),
    Rule("not ours to remove", "w is null and not written", "keep",
         "We only found it there, so we never merely remove it."),
    Rule("withheld in a dispute",
         """w is null and list_contains(ps, b)
            and (kind, entity, field) in (select (kind, entity, field) from rivals where way = 'none')""",
         "remove", "The sources disagree, and the site then wants no value.", reads="rivals"),
    Rule("source dropped it", "w is null and list_contains(ps, b)", "remove", "We wrote it, and no source has it now."),
    Rule("dropped and respelled", "w is null and many", "forget",
         "In a list, the spelling that VIVO has now is not ours."),
    Rule("dropped and edited", "w is null", "conflict", "The source dropped it, and someone changed it in VIVO."),
    Rule("old value left over", "w = p and w <> b and written and list_contains(ps, b)", "replace",
         "VIVO has the new value beside the one that we wrote."),
    Rule("agrees", "w = p and w = b", "keep", "VIVO has what the source says."),
    Rule("already in VIVO", "w = p", "found", "VIVO has what the source now says."),
    Rule("must be exact", "type = 'exact' and len(ps) = 1 and bare(p) = w", "replace",
         "VIVO looks this text up letter for letter, and its own has a tag or stray spaces."),
    Rule("new value", "b is null and p is null", "add", "Neither VIVO nor the ledger has one."),
    Rule("same meaning", "b is null and fits", "found", "VIVO has it in another spelling or precision."),
    Rule("VIVO differs", "b is null", "conflict", "VIVO has another value, and no source has given one before."),
    Rule("still the same meaning", "w = b and fits and not written", "keep", "We found it in VIVO's own spelling."),
    Rule("edited in VIVO", "w = b", "edited", "The source has not changed, so the edit stands."),
    Rule("another source leads", "b = p and not fits and len(ps) = 1 and source <> base_source", "replace",
         "VIVO has what one source said, and another is now trusted more or is the only one to give it."),
    Rule("source changed", "b = p and not fits and len(ps) = 1", "replace",
         "VIVO still has what the source said before."),
    Rule("source respelled it",
         "b = p and fits and written and source is not distinct from base_source and not adds_nothing(type, w, p)",
         "replace", "The source that we wrote it for now says it better."),
    Rule("nothing gained", "b = p and fits", "keep", "The new spelling says no more, or VIVO's is not this source's."),
    Rule("changed alike", "fits", "found", "The source and VIVO have changed to the same meaning."),
    Rule("edit outlasts respelling", "agree(type, w, b)", "edited", "The source means what it did, so the edit stands.",
         reads="ancestry"),
    Rule("found value changed", "len(ps) = 1 and (b = p or (not written and agree(type, b, p)))", "replace",
         "VIVO still means what the source said before.", reads="ancestry"),
    Rule("both changed", "true", "conflict", "The source and VIVO have changed in different ways."),
)

# Each of these, in turn, overrules the outcome so far. They see the other fields of the same root in `outcomes`.
OVERRULING = (
    Rule("name left by a suppression",
         """outcome = 'remove' and stands_in and base_source is null and entity not in (
            select entity from outcomes where field = 'exists' and outcome = 'remove'
            union all select entity from wanted where field = 'family_name' and entity <> root)""",
         "keep", "No source wants it, but it stays for as long as the byline.", reads="wanted"),
    Rule("card or profile",
         """w is null and p is not null and (kind, entity, field_group, not stands_in) in (
            select (kind, entity, field_group, stands_in) from outcomes
            where outcome = 'add' and in_vivo and kind in (select kind from shape_fields where stands_in))""",
         "if(stands_in or p = b, 'remove', 'conflict')",
         "A byline is a name card or a profile, never both, so the one that comes takes the other's place.",
         reads="shape_fields"),
    Rule("label follows the name",
         f"""type = 'label' and outcome in ('replace', 'conflict') and entity not in (
            select entity from outcomes
            where field_group = 'name' and type <> 'label' and ({PROPOSED} or outcome = 'conflict'))""",
         "if(outcome = 'conflict' and b is null, 'found', 'keep')",
         "A label changes only with the name's parts, and is no cause for a question while they agree."),
    Rule("in another language",
         """outcome = 'conflict' and b is null and type = 'text' and (entity, field, gist(w)) in (
            select (entity, field, gist(value)) from facts where other_language)""",
         "keep", "VIVO has the source's text in another of its languages.", reads="facts"),
    Rule("only fills gaps",
         "fill_only and (outcome in ('conflict', 'edited') or (outcome = 'replace' and not written))",
         "keep", "A mention, a default or a filled value never contradicts VIVO."),
    Rule("dates wiped by a form",
         """blanked and outcome = 'edited' and entity not in (
            select entity from facts semi join (from shape_fields where blanked) using (kind, field)
            where value is not null)""",
         "conflict", "Saving a role's form in VIVO wipes all its dates, so their loss need not be anyone's wish.",
         reads="facts shape_fields"),
    Rule("unexplained after take-over",
         """outcome in ('edited', 'remove') and written and not fill_only
            and (entity, field) in (select (entity, field) from root_unexplained)
            and entity in (select entity from wanted where field = 'exists')""",
         "conflict", "It may be our own lost write or an edit by hand.", reads="root_unexplained wanted"),
    Rule("authoritative source",
         """outcome in ('edited', 'conflict') and not fill_only
            and (kind, coalesce(source, base_source), field_group) in (
                select (kind, source, field_group) from authority join shape_fields using (field))""",
         "case when w is null then 'remove' when p is null then 'add' else 'replace' end",
         "The site trusts this source over any edit in VIVO.", reads="authority shape_fields"),
    Rule("confirmed ORCID iD",
         """type = 'orcid' and outcome in ('replace', 'remove')
            and (entity, if(w = p, b, p)) in (select (entity, value) from facts where is_confirmed)""",
         "if(fill_only, 'keep', 'conflict')", "No source takes away unasked an iD that its holder has confirmed.",
         reads="facts"),
    Rule("sources disagree",
         """outcome in ('add', 'replace') and in_vivo
            and (kind, entity, field) in (select (kind, entity, field) from rivals where way = 'ask')""",
         "conflict", "The site wants to be asked. A new entity starts with the most trusted value.", reads="rivals"),
    Rule("judged as one",
         f"""field_group <> field and (kind, entity, field_group) in (
            select (kind, entity, field_group) from outcomes where field_group <> field and in_vivo
            group by kind, entity, field_group
            having bool_or(outcome = 'conflict') or (bool_or(outcome = 'edited') and bool_or({PROPOSED})))""",
         "conflict", "If one part of a name changed in the source and another in VIVO, the whole name is in question."),
)

# These overrule once it is known across the site what leaves. They see every outcome but `add`.
AFTER_DEPARTURES = (
    Rule("dump may be cut", "outcome = 'forget' and (entity, field) in (select (entity, field) from unconfirmed)",
         "keep", "What one dump lacks is forgotten only once the next lacks it too.", reads="unconfirmed"),
    Rule("still in use",
         """(kind, entity) in (select (kind, entity) from unwanted anti join leaving using (kind, entity))
            and (lasting or entity in (select entity from unwanted where only_mentioned))""",
         "keep", "No source lists the entity, but something refers to it or it is not all ours, so it keeps this.",
         reads="unwanted leaving"),
    Rule("no source to ask for",
         "field_group <> field and outcome = 'conflict' and entity in (select entity from unwanted)",
         "keep", "The name of an entity that no source lists is not worth a question.", reads="unwanted"),
    Rule("repair", "outcome = 'keep' and (entity, field, b) in (select (entity, field, value) from repairs)",
         "replace", "We wrote it in a form that VIVO's pages garble or hide.", reads="repairs"),
)

# These overrule once the edits have their ids, and so their verdicts. They bear only on the ledger.
AFTER_VERDICTS = (
    Rule("VIVO's was chosen",
         "outcome = 'conflict' and (kind, entity, field_group) in (select (kind, entity, scope) from waived_conflicts)",
         "case when w is null then 'forget' when w = p and w = b then 'keep' else 'found' end",
         "A curator kept VIVO's value, or had rejected the source's, which now becomes the base.",
         reads="waived_conflicts"),
)
# fmt: on

RULES = (*DECIDING, *OVERRULING, *AFTER_DEPARTURES, *AFTER_VERDICTS)
# Proposals that come from a curator's act, and not from a comparison.
ORDERED = {
    "asked before": "The source and VIVO were in conflict, and the answer can still be changed.",
    "suppressed": "The person is on the suppression list.",
    "undone": "Someone asked to undo the run that wrote it.",
    "merged by a curator": "A curator has said that two entities are one.",
}
REASONS = {rule.name: rule.reason for rule in RULES} | ORDERED
