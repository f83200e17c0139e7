"""Matches organisations: by ROR id, by their own name, or by the names found in an affiliation string."""

from collections.abc import Iterator
from dataclasses import replace

from ingest.matching.decisions import MOST_CANDIDATES, decide, link_by_identifier, rank, start_answers
from ingest.matching.job import Job, input_sql
from ingest.matching.markup import strip_markup
from ingest.matching.model import Model, load_model
from ingest.matching.organizations import affiliations, measures, own_names
from ingest.matching.organizations.comparison import FIELDS, OWN_NAME_FIELDS
from ingest.matching.organizations.mentions import Affiliation
from ingest.matching.organizations.register import Record, Register
from ingest.matching.organizations.reranking import Reranking
from ingest.matching.organizations.short_forms import ShortForms
from ingest.matching.scoring import score
from ingest.pipeline.tables import Tables

__all__ = ["FIELDS", "match"]

SHARED = ["name", "ror", "parent", "parent_id"]
SAME_ROR = """select a.id, b.id as match, 'ROR id' as field, 'same ROR id' as says
    from m_incoming a join m_known b using (ror)"""
ONLY_ASKED = "own_name in ('short form', 'initials')"


def match(db: Tables, job: Job) -> None:
    if not job.has_known(db):
        return
    _read(db, job)
    link_by_identifier(db, job, SAME_ROR)
    db.run(f"delete from m_incoming where name is null or id in (select id from {job.into})")
    if job.identifiers_only or not db.has("from m_incoming"):
        return
    register = Register(map(Record._make, db.tuples(f"select {', '.join(Record._fields)} from m_known order by all")))
    in_text = _find_in_text(db, register)
    if _make_pairs(db, job, register):
        # A night has only own names, and the fields for affiliations would take most of its time to set up.
        model = load_model(job.kind, FIELDS if in_text or job.keeps_scores else OWN_NAME_FIELDS, job.models)
        score(db, model, "m_pairs")
        _answer(db, job, model, rerank=in_text)
        if job.keeps_scores:
            _keep_scores_by_record(db)


def _read(db: Tables, job: Job) -> None:
    incoming = input_sql(db, job.incoming, [*SHARED, "whole"])
    known = input_sql(db, job.known, [*SHARED, "city", "country"], ["aliases", "acronyms"])
    db.make(
        "m_incoming", f"""select * replace ({_ror("ror")} as ror, lower(whole) = 'true' as whole) from ({incoming})"""
    )
    in_id = "if(contains(id, 'ror.org/'), id, null)"  # as in a ROR dump
    db.make("m_known", f"select * replace ({_ror(f'coalesce(ror, {in_id})')} as ror) from ({known})")
    strip_markup(db, "m_incoming", "name", "parent")
    strip_markup(db, "m_known", "name", "parent")


def _ror(text: str) -> str:
    return rf"nullif(regexp_extract(lower({text}), '\b0[a-z0-9]{{6}}\d\d\b'), '')"


def _find_in_text(db: Tables, register: Register) -> bool:
    """Makes m_in_text, which numbers each `candidate` in the affiliation strings, and m_measures if there are any."""
    strings = db.column("select distinct name from m_incoming where whole is not true order by name")
    # A string that is nothing but a known name needs no searching.
    if exact := set(filter(register.has_name, strings)):
        db.load("m_exact", "name varchar", ([text] for text in exact))
        db.run("update m_incoming set whole = true where name in (from m_exact)")
    findings: list[tuple[object, ...]] = []
    measured: list[tuple[object, ...]] = []
    for text in strings:
        for found, sizes in () if text in exact else affiliations.describe_candidates(Affiliation(text, register)):
            findings.append((len(findings), text, *found))
            measured.append((len(measured), *sizes))
    db.load("m_in_text", f"candidate integer, name varchar, {affiliations.COLUMNS}", findings)
    if measured:
        db.load("m_measures", f"candidate integer, {measures.COLUMNS}", measured)
    return bool(measured)


def _make_pairs(db: Tables, job: Job, register: Register) -> bool:
    """Makes m_pairs, whose `id` stands for one mention in the incoming `record`."""
    db.load("m_own_names", f"records varchar[], {own_names.COLUMNS}", _compare_own_names(db, register))
    db.make(
        "m_pairs",
        f"""select mention || ' ' || record as id, * from (
            select id as record, m_in_text.* exclude (name) from m_incoming join m_in_text using (name)
            where whole is not true
            union all by name select unnest(records) as record, -1 as mention, * exclude (records) from m_own_names) p
        where {job.allows("p.record", "p.match")}""",
    )
    return db.has("from m_pairs")


def _compare_own_names(db: Tables, register: Register) -> Iterator[tuple[object, ...]]:
    short_forms = ShortForms(register)
    for ids, whole, text, *given in db.tuples(
        "select list(id), whole, name, parent, parent_id, ror from m_incoming group by all"
    ):
        if whole:
            findings = own_names.compare_own_name(register, short_forms, text, *given)
        else:
            findings = own_names.compare_short_affiliation(register, short_forms, text)
        yield from ((ids, *found) for found in findings)


def _answer(db: Tables, job: Job, model: Model, *, rerank: bool) -> None:
    """Decides each mention. A record gets all its sure ones or, if it has none, the likeliest as a question."""
    outcomes = ", ".join(field.column for field in model.fields)
    best = f"row_number() over (partition by id, match order by weight desc, {outcomes}, candidate) = 1"
    db.make("m_scored", f"from m_scored qualify {best}")
    reranking = Reranking(db)
    if rerank:
        reranking.correct_weights()
    mentions = replace(job, into="m_mentions", forbidden=None)
    start_answers(db, mentions)
    rank(db, mentions)
    decide(db, mentions, model, unless=ONLY_ASKED)
    reranking.add_evidence(mentions.into)
    db.run(f"""insert into {job.into} by name
        with found as (
            select * replace (id[strpos(id, ' ') + 1:] as id) from m_mentions m
            qualify 1 = row_number() over (
                partition by m.id[strpos(m.id, ' ') + 1:], match order by decision, probability desc, m.id))
        from found qualify decision = 'match' or min(decision) over (partition by id) = 'review'
            and row_number() over (partition by id order by probability desc, match) <= {MOST_CANDIDATES}""")


def _keep_scores_by_record(db: Tables) -> None:
    """A site's labels are about records, so training needs each pair's best mention under the record's id."""
    db.make("m_scored_mentions", "from m_scored")
    db.make(
        "m_scored",
        """select * replace (record as id) from m_scored_mentions
        qualify row_number() over (partition by record, match order by weight desc, mention) = 1""",
    )
