"""The tables that a night saves. With schema.sql, they are the format of `state/`."""

# `inputs` counts the input records behind a record, and `mapped` names the fields that its source speaks of.
# `fingerprint` changes whenever one of its cells does, whatever their order. `seen` is the day of the last sighting of
# a record that is only kept.
RECORDS = (
    "record bigint, source varchar, kind varchar, key varchar, place varchar, inputs bigint, mapped varchar[], "
    "seen varchar, fingerprint bigint"
)
# `n` is an item's place in a list, and `detail` a field of that item. A null value marks the field as unknown.
CELLS = "record bigint, field varchar, detail varchar, n integer, value varchar"
# level: rejected and skipped concern whole records, and `records` says how many input records; refused, cleaned,
# filled, overridden and unresolved concern one value; flagged breaks a rule and goes on; stopped holds its source;
# edited is a correction made in VIVO; unreachable is a change that cannot be made.
NOTED = (
    "level varchar, source varchar, kind varchar, key varchar, place varchar, field varchar, value varchar, "
    "problem varchar, records bigint"
)
# `rule` is the check that found it, and `rule_name` what the site calls that.
FINDINGS = NOTED + ", rule varchar, rule_name varchar, steward varchar, fix varchar"
# A `waiting` link is in question: its record says nothing new until a curator has answered.
LINKS = (
    "record bigint, source varchar, kind varchar, key varchar, fill_only boolean, entity varchar, how varchar, "
    "evidence varchar, fingerprint bigint, waiting boolean"
)
# What told apart a key's holder that no listed record describes now. All but names, dates and entities are hashes.
MARKS = "record bigint, field varchar, value varchar"
# `candidates` is JSON, for a byline in question; `apparent` is shared by the bylines that seem to be one person.
# `doubted` is the person whom production links, if the matcher no longer does. `evidence` is JSON, or 'claimed'.
AUTHOR_LINKS = (
    "byline bigint, root varchar, fingerprint bigint, person varchar, evidence varchar, candidates varchar, "
    "apparent varchar, doubted varchar"
)
# For each value: which source asserted it, whether we wrote it or found it there, and the `run` that wrote it.
LEDGER = (
    "kind varchar, entity varchar, root varchar, field varchar, value varchar, source varchar, written boolean, "
    "run integer"
)
# `old` lists the values that go. `base`, `base_written` and `base_source` are the ledger's row before the edit.
# `plain` is the id that the proposal has when it is no question. An edit that `undoes` is read backwards.
EDITS = (
    "proposal bigint, plain bigint, kind varchar, entity varchar, root varchar, field varchar, scope varchar, "
    "old varchar[], new varchar, source varchar, base varchar, base_written boolean, base_source varchar, "
    "asks boolean, fill_only boolean, undoes boolean, rule varchar"
)
# A proposal is what users know as a line of a change: the edits that are approved together.
PROPOSALS = (
    "proposal bigint, plain bigint, kind varchar, entity varchar, root varchar, scope varchar, source varchar, "
    "base_source varchar, asks boolean, fill_only boolean, removes boolean, undoes boolean, rewrites boolean, "
    "rule varchar, root_kind varchar, change varchar, field varchar, turn integer, before varchar, after varchar"
)
# The verdicts that still matter, with what their night knew of their proposals.
DECIDED = (
    'proposal bigint, verdict varchar, who varchar, "at" varchar, entity varchar, root varchar, scope varchar, '
    "lapses boolean"
)
TRIPLES = "proposal bigint, s varchar, p varchar, o varchar, adds boolean, present boolean"

NIGHT_TABLES = {
    "records": RECORDS,
    "cells": CELLS,
    "findings": FINDINGS,
    "links": LINKS,
    "author_links": AUTHOR_LINKS,
    "names": "entity varchar, given_name varchar, middle_name varchar, family_name varchar, email varchar, "
    "orcid varchar",
    "family_names": "entity varchar, family_name varchar, rest varchar",
    "entities": "kind varchar, entity varchar",
    "released": "record bigint, entity varchar",
    "former_marks": MARKS,
    # A reference to the key of `target` that means the record `holder`, who had that key when it was made.
    "pins": "record bigint, field varchar, target bigint, holder bigint",
    "repointed": "source varchar, field varchar, target bigint, meant bigint",
    "moved_answers": "id bigint, record bigint",
    "moved_suppressions": "id bigint, value varchar",
    "vetoes": "root varchar, person varchar",
    "doubtful": "record bigint, field varchar, target bigint",
    "suppressed": "suppression bigint, entity varchar",
    "suppressed_nodes": "person varchar, node varchar",
    "suppressed_triples": "s varchar, p varchar, o varchar",
    "absent": "entity varchar, root varchar, field varchar, value varchar, dump varchar",
    "unexplained": "entity varchar, field varchar",
    "barred": "proposal bigint",
    "moved_links": "record bigint, former varchar",
    "restored": "entity varchar",
    "ledger": LEDGER,
    "rulings": "root varchar, kind varchar, entity varchar, field varchar, value_list varchar[], rule varchar",
    "paths": "kind varchar, field varchar, predicate varchar",
    "folded": "run integer, change varchar",
    "decided": DECIDED,
    "accepted": "proposal bigint",
    "edits": EDITS,
    "proposals": PROPOSALS + ", offered boolean",
    "offers": EDITS + ", age integer",
    "changes": "change varchar, iri varchar, kind varchar, noun varchar, name varchar, type varchar, "
    "sources varchar[], fill_only boolean, parted boolean, turn integer",
    "proposal_triples": TRIPLES,
    "needs": "proposal bigint, needed bigint",
    # `subjects` are what an answer is stored for; a conflict is answered by a verdict on its `proposal` instead.
    # `candidates` is JSON: a list of iri, name, probability and evidence.
    "questions": "question varchar, type varchar, kind varchar, source varchar, field varchar, name varchar, "
    "text varchar, iri varchar, candidates varchar, subjects varchar[], identifiers varchar[], proposal bigint",
    "preconditions": "proposal bigint, node varchar, p varchar",
    "precondition_triples": "s varchar, p varchar, o varchar",
}
SCHEMAS = NIGHT_TABLES | {"worded_proposals": PROPOSALS}
