"""A curator's corrections of identity that no question prompted: merging, splitting, and finding what to merge."""

import json

from ingest import matching
from ingest.errors import UsageError, suggestion
from ingest.identity.profiles import PRODUCTION, other_names_sql, production_profiles
from ingest.matching.evidence import reason
from ingest.pipeline.tables import Row
from ingest.review.session import ReviewSession, StoredAnswer


def ask_to_merge(session: ReviewSession, keep: str, lose: str, who: str, note: str | None) -> None:
    kinds = [set(session.db.column("select kind from entities where entity = $iri", iri=iri)) for iri in (keep, lose)]
    for iri, found in zip((keep, lose), kinds, strict=True):
        if not found:
            raise UsageError(f"Last night, production had no entity {iri}.")
    if keep == lose or not kinds[0] & kinds[1]:
        raise UsageError(
            "Name two different entities of one kind: first the one to keep, then the one to merge into it."
        )
    _store(session, "merge", lose, "merge", keep, who, note)


def ask_to_split(session: ReviewSession, iri: str, record: str, who: str, note: str | None) -> None:
    """`record` is SOURCE:KEY, or the IRI of a work that the person did not write."""
    session.night.attach(session.db, ("links", "ledger"))
    source, _, key = record.partition(":")
    linked = session.db.value(
        "select record::varchar from links where entity = $iri and source = $source and key = $key",
        iri=iri,
        source=source,
        key=key,
    )
    credited = """
        from (from ledger union all by name select root, field, new as value from edits)
        where root = $work and value = $iri and field = 'person'"""
    if linked:
        _store(session, "split", linked, "different", iri, who, note)
    elif session.db.has(credited, work=record, iri=iri):
        _store(session, "not-theirs", record, "not theirs", iri, who, note)
    else:
        raise UsageError(f"{record} is not linked to {iri} by any source. `vivo-ingest why IRI` lists its records.")


def _store(
    session: ReviewSession, answer_type: str, subject: str, answer: str, target: str, who: str, note: str | None
) -> None:
    """It is an answer to a question that nobody asked, so `history` shows it and `reopen` takes it back."""
    question = "q" + session.db.value("select left(md5($text), 10)", text=f"{answer_type} {subject} {target}")
    about = f"{answer_type} {subject}"
    session.store_answers([StoredAnswer(question, about, answer_type, subject, answer, target, note)], who)


def find_duplicates(session: ReviewSession, kind: str) -> list[Row]:
    """Pairs of production's entities that the matcher takes for one, the likeliest first. Needs the accumulators."""
    if kind not in PRODUCTION:
        raise UsageError(f'Duplicates are not sought among "{kind}". {suggestion(kind, PRODUCTION)}')
    db = session.db
    session.night.attach(db, ["names"], prefix="earlier_")
    db.make("other_names", other_names_sql("facts"))
    db.materialize(f"known_{kind}")
    if kind == "journals":
        db.run("create or replace view rows_journals as from known_journals")
    db.make("known", production_profiles(session.folders.site().shapes.kinds[kind]))
    db.make(
        "incoming",
        "select *, 'true' as whole from known k qualify row_number() over (partition by id order by k) = 1",
    )
    db.make("itself", "select id, id as match from incoming")
    alone = kind == "publications"  # its matcher groups a table by itself
    matching.match(
        db,
        kind,
        "incoming",
        None if alone else "known",
        into="answered",
        forbidden="itself",
        models=session.folders.state / "models",
    )
    label = "name" if kind in ("people", "organizations") else "title"
    rows = db.rows(f"""
        with pairs as (
            select least(id, match) as one, greatest(id, match) as other,
                max(probability) as probability, arg_max(evidence, probability) as evidence
            from answered
            where id <> match
            group by all)
        select probability, one, a.{label} as name, other, b.{label} as other_name, evidence
        from pairs
        join known_{kind} a on a.iri = one
        join known_{kind} b on b.iri = other
        order by probability desc, one, other""")
    found = [row | {"evidence": json.loads(row["evidence"] or "null")} for row in rows]
    return [pair | {"reason": reason(pair["evidence"])} for pair in found]
