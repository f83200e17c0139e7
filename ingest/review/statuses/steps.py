"""The statuses and the net triples, as steps for a night and for a review session alike."""

from ingest.pipeline.steps import step
from ingest.pipeline.tables import Tables
from ingest.review.statuses import OPEN, find_statuses, net_triples


@step(
    reads="proposals needs decided barred applied",
    makes={"review_status": "proposal bigint, status varchar"},
    only_if="proposals",
)
def find_review_status(db: Tables) -> None:
    find_statuses(db, "review_status", "decided")


@step(
    reads="proposal_triples review_status applied",
    makes={"net": "s varchar, p varchar, o varchar, adds boolean, proposal bigint"},
    only_if="review_status",
)
def find_net_triples(db: Tables) -> None:
    """What all open proposals come to."""
    db.make("net", net_triples(f"select proposal from review_status where {OPEN}"))
