"""Pending files may be loaded into VIVO by hand, without `apply`. What they held is an offer."""

from ingest.catchup.showing import shown
from ingest.pipeline.steps import step
from ingest.pipeline.tables import Tables
from ingest.state.tables import EDITS

OFFERED_NIGHTS = 14  # how long a file may take to be loaded and show in a dump


@step(
    reads="last_edits last_proposals last_offers edits_to_fold all_entities all_facts shape_fields",
    makes={"judged_offers": f"{EDITS}, age integer, done boolean, undone boolean"},
    only_if="last_edits last_offers",
)
def judge_offers(db: Tables, loaded_by_hand: bool) -> None:
    """Unless files are usually `loaded_by_hand`, only new entities count: nobody types in an IRI that we minted."""
    offered = f"""
        from (
            from last_edits where proposal in (select proposal from last_proposals where offered)
            union all by name
            from last_offers)
        where proposal not in (select proposal from edits_to_fold where taken) and not undoes
            and ({loaded_by_hand} or entity in (
                select entity from last_edits semi join all_entities using (entity)
                where field = 'exists' and new is not null))"""
    db.make("judged_offers", shown(offered))
