"""Approves what the site's rules allow."""

from ingest.pipeline.steps import step
from ingest.pipeline.tables import Tables
from ingest.review.filter import Filter
from ingest.review.statuses import find_statuses
from ingest.review.verdicts import PICKED_VERDICTS, pick_by_filter, pick_what_is_mentioned
from ingest.site import Site


@step(reads="", makes="approval_rules")
def count_rules(db: Tables, site: Site) -> None:
    db.load("approval_rules", "number integer", [(number,) for number in range(len(site.config.auto_approve))])


@step(
    reads="proposals changes needs carried_verdicts barred applied",
    makes={"auto_approved": "proposal bigint", "auto_verdicts": "change varchar, about varchar, proposals varchar"},
    only_if="approval_rules",
)
def approve_by_rule(db: Tables, site: Site) -> None:
    """`auto_verdicts` are the rows for the night to store."""
    find_statuses(db, "status_before_rules", "carried_verdicts")
    db.load("picked", "proposal bigint")
    for rule in site.config.auto_approve:
        chosen = Filter(rule.sources, rule.kinds, rule.types or ("new", "update", "leave", "remove"))
        pick_by_filter(db, chosen, statuses="status_before_rules")
    db.run("delete from picked where proposal in (select proposal from carried_verdicts)")
    pick_what_is_mentioned(db, "carried_verdicts")
    db.make("auto_verdicts", PICKED_VERDICTS)
    db.run("alter table picked rename to auto_approved")
