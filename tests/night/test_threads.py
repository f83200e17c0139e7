"""Production and the sources are read at once, in one database."""

import re
import threading
from collections import defaultdict

from support import STAFF

from ingest.tables import Tables

CHANGING = r"(?:(?:create|replace|drop|alter) (?:table|view)(?: if (?:not )?exists)?|into|update|delete from) (\w+)"


def test_neither_thread_uses_a_table_that_the_other_changes(site, monkeypatch):
    statements = defaultdict(list)

    def noting(execute):
        def noted(db, sql, **parameters):
            if db.connection is not first.setdefault("connection", db.connection):
                statements["sources"].append(sql)
            elif threading.current_thread() is not threading.main_thread():
                statements["production"].append(sql)
            return execute(db, sql, **parameters)

        return noted

    first = {}
    for method in ("run", "tuples"):
        monkeypatch.setattr(Tables, method, noting(getattr(Tables, method)))
    site.feed(staff=STAFF.replace("Quaye", "Lund"))
    site.checks_cache = False
    site.night()

    texts = {thread: "\n".join(sqls) for thread, sqls in statements.items()}
    for one, other in (("sources", "production"), ("production", "sources")):
        changed = set(re.findall(CHANGING, texts[one]))
        assert len(changed) > 10
        assert not changed & {*re.findall(r"(?:from|join) (\w+)", texts[other]), *re.findall(CHANGING, texts[other])}
