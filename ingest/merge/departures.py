"""Entities that no source speaks of any more. One goes only if all of it is ours and nothing else refers to it."""

from ingest.rdf.retractions import find_retractions
from ingest.tables import Tables


def settle_departures(db: Tables) -> None:
    """Makes `leaving`. Any other unwanted entity keeps its lasting fields, and loses the rest of what we wrote."""
    db.make(
        "unwanted",
        """
        select kind, entity, owner, outcome = 'remove' as ours from slots where field = 'exists' and w is null""",
    )
    # No source ever listed a journal that was only mentioned, so none has dropped its details.
    db.run("""
        update slots set lasting = true where entity in (
            select entity from unwanted except select entity from last_links where not weak)""")
    db.make(
        "leaving",
        """
        select kind, entity, owner from unwanted
        where ours and entity not in (
            select w from slots where type = 'reference' and w is not null and outcome <> 'edited')""",
    )
    while db.has("from leaving") and _keep_what_is_still_in_use(db):
        pass
    db.run("""
        update slots set outcome = 'keep'
        where lasting and (kind, entity) in (
            select (kind, entity) from unwanted anti join leaving using (kind, entity))""")
    db.run("""
        update slots set outcome = 'keep'
        where grp <> field and outcome = 'conflict' and entity in (select entity from unwanted)""")


def _keep_what_is_still_in_use(db: Tables) -> bool:
    """Tries the removals out, and takes from `leaving` whatever a triple would still touch."""
    db.make(
        "trial",
        """
        select 0::bigint as line, kind, entity, field, if(outcome = 'remove', [p], ps) as old, w as new from slots
        where outcome in ('remove', 'replace') and not (lasting and (kind, entity) in (
            select (kind, entity) from unwanted anti join leaving using (kind, entity)))""",
    )
    find_retractions(db, "trial")
    kept = db.value("""
        delete from leaving
        where entity in (select unnest([s, o]) from around anti join retracted using (s, p, o))
            or (owner <> entity and owner in (
                select entity from unwanted where ours except select entity from leaving))""")
    return bool(kept)
