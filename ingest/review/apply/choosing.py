"""Works out what a run is to write: the approved proposals whose needs are met, change by change, in a safe order."""

from collections.abc import Sequence

from ingest.pipeline.tables import Tables
from ingest.review.statuses import net_triples


def choose_proposals(db: Tables, left_out: Sequence[str] = ()) -> dict[str, str]:
    """Makes `chosen(proposal, change)`. Returns the approved changes that have to wait, each with its reason."""
    db.make(
        "chosen", "select proposal, change from proposals join review_status using (proposal) where status = 'approved'"
    )
    db.run("delete from chosen where change in (select unnest($changes::varchar[]))", changes=list(left_out))
    waiting: dict[str, str] = {}
    while unmet := db.tuples("""
            select c.change, min(
                'it needs ' || l.change || ' (' || name || '), which ' || if(
                    l.proposal in (select proposal from review_status where status = 'approved'),
                    'has to wait', 'is not approved'))
            from chosen c join needs using (proposal) join proposals l on l.proposal = needed
            join changes on changes.change = l.change
            where needed not in (select proposal from chosen union all from applied) group by c.change"""):
        waiting |= dict(unmet)
        db.run("delete from chosen where change in (select unnest($changes))", changes=[change for change, _ in unmet])
    # What is made only to be pointed at waits for the first change that does.
    while db.value("""
            delete from chosen where proposal in (select proposal from proposals where entity in (
                select entity from proposals semi join chosen using (proposal)
                where fill_only and scope = 'new' and not undoes and proposal not in (
                    select needed from needs semi join chosen using (proposal) join proposals l using (proposal)
                    where (needed, l.entity) not in (
                        select (proposal, entity) from proposals where fill_only and scope = 'new'))))"""):
        pass
    return waiting


def plan_run(db: Tables) -> dict[str, str]:
    """The queries for the tables of a run. `steps` gives each change a level above all that it needs."""
    db.make(
        "run_triples",
        f"""
        select change, proposal, s, p, o, adds
        from ({net_triples("select proposal from chosen")}) join chosen using (proposal)""",
    )
    db.make(
        "change_needs",
        """
        select distinct a.change, b.change as needed
        from needs n join chosen a using (proposal) join chosen b on b.proposal = n.needed
        where a.change <> b.change""",
    )
    db.make(
        "steps",
        """
        select change, 0 as level, noun || ' ' || name as about, type = 'suppress' as urgent
        from changes semi join chosen using (change)""",
    )
    for level in range(1, DEEPEST):
        if not db.value(f"""
                update steps set level = {level} where change in (
                    select n.change from change_needs n join steps s on s.change = needed
                    where s.level = {level - 1})"""):
            break
    return {
        "steps": "from steps",
        "change_needs": "from change_needs",
        "triples": "from run_triples",
        "edits": "select edits.*, change from edits join chosen using (proposal)",
        "needs": "from needs semi join chosen using (proposal)",
        "proposal_triples": """
            select proposal, s, p, o, adds
            from proposal_triples semi join chosen using (proposal) semi join run_triples using (s, p, o, adds)""",
        "preconditions": "select distinct change, node, p from preconditions join chosen using (proposal)",
        "precondition_triples": "from precondition_triples",
    }


DEEPEST = 50  # units can name each other as parent, and then no order is right
