"""Works out what a run is to write: the approved lines whose needs are met, change by change, in a safe order."""

from collections.abc import Sequence

from ingest.review.standing import net_triples
from ingest.tables import Tables


def choose_lines(db: Tables, left_out: Sequence[str] = ()) -> dict[str, str]:
    """Makes `chosen(line, change)`. Returns the approved changes that have to wait, each with its reason."""
    db.make("chosen", "select line, change from lines join standing using (line) where status = 'approved'")
    db.run("delete from chosen where change in (select unnest($changes::varchar[]))", changes=list(left_out))
    waiting: dict[str, str] = {}
    while unmet := db.tuples("""
            select c.change, min(
                'it needs ' || l.change || ' (' || name || '), which ' || if(
                    l.line in (select line from standing where status = 'approved'), 'has to wait', 'is not approved'))
            from chosen c join needs using (line) join lines l on l.line = needed
            join changes on changes.change = l.change
            where needed not in (select line from chosen union all from applied) group by c.change"""):
        waiting |= dict(unmet)
        db.run("delete from chosen where change in (select unnest($changes))", changes=[change for change, _ in unmet])
    # What is made only to be pointed at waits for the first change that does.
    while db.value("""
            delete from chosen where line in (select line from lines where entity in (
                select entity from lines semi join chosen using (line)
                where weak and unit = 'new' and not undoes and line not in (
                    select needed from needs semi join chosen using (line) join lines l using (line)
                    where (needed, l.entity) not in (
                        select (line, entity) from lines where weak and unit = 'new'))))"""):
        pass
    return waiting


def plan_run(db: Tables) -> dict[str, str]:
    """The queries for the tables of a run. `steps` gives each change a level above all that it needs."""
    db.make(
        "run_triples",
        f"select change, line, s, p, o, adds from ({net_triples('select line from chosen')}) join chosen using (line)",
    )
    db.make(
        "change_needs",
        """
        select distinct a.change, b.change as needed
        from needs n join chosen a using (line) join chosen b on b.line = n.needed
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
        "edits": "select edits.*, change from edits join chosen using (line)",
        "needs": "from needs semi join chosen using (line)",
        "line_triples": """
            select line, s, p, o, adds
            from line_triples semi join chosen using (line) semi join run_triples using (s, p, o, adds)""",
        "watches": "select distinct change, node, p from watches join chosen using (line)",
        "watched": "from watched",
    }


DEEPEST = 50  # units can name each other as parent, and then no order is right
