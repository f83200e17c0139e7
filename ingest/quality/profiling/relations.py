"""What holds between columns. Candidates are found in a sample, and then counted in all rows."""

from itertools import combinations, permutations

from ingest.pipeline.tables import Row, Tables
from ingest.quality.profiling.columns import SHOWN
from ingest.quality.profiling.grids import Grid

SAMPLE = 20_000
MOST_COLUMNS = 16  # pairs grow with the square
MOST_COUNTED = 8
NEARLY = 0.95
LEAST_EVIDENCE = 10


def take_sample(db: Tables) -> None:
    """By content, so that the order of the rows is of no account."""
    columns = ", ".join(["0", *db.columns("grid")[1:]])
    db.make("sample", f"from grid order by hash({columns}) limit {SAMPLE}")


def find_keys(db: Tables, grid: Grid, fields: list[Row]) -> list[Row]:
    """Single columns, or else the fewest columns found, that tell all or nearly all rows apart."""
    full = [n for n, field in enumerate(fields) if field["fill_rate"] >= NEARLY]
    full.sort(key=lambda n: -fields[n]["distinct"])
    keys = [([n], fields[n]["distinct"]) for n in full if fields[n]["distinct"] >= NEARLY * grid.rows][:SHOWN]
    if full and not any(distinct == grid.rows for _, distinct in keys):
        columns = _widened(db, full[0], full[1:MOST_COLUMNS])
        distinct = db.value(f"select count(*) from (select distinct {_listed(columns)} from grid)")
        if len(columns) > 1 and distinct >= NEARLY * grid.rows:
            keys.append((columns, distinct))
    return [
        {"fields": [grid.headers[n] for n in columns], "repeats": grid.rows - distinct}
        for columns, distinct in sorted(keys, key=lambda key: -key[1])
    ]


def _listed(columns: list[int]) -> str:
    return ", ".join(f"c{n}" for n in columns)


def _widened(db: Tables, first: int, others: list[int]) -> list[int]:
    """Adds the column that tells most rows apart, up to four. Rows that share the first are sampled together."""
    db.make("alike", f"from grid order by hash(c{first}), hash(columns(* exclude (row))) limit {SAMPLE}")
    columns, best = [first], db.value(f"select count(distinct hash(c{first})) from alike")
    while others and len(columns) < 4:
        counts = ", ".join(f"count(distinct hash({_listed([*columns, n])}))" for n in others)
        found = db.tuples(f"select {counts} from alike")[0]
        if max(found) <= best:
            break
        best = max(found)
        columns.append(others.pop(found.index(best)))
    return columns


def find_dependencies(db: Tables, grid: Grid, fields: list[Row]) -> list[Row]:
    """One column's value settles another's, in all or nearly all rows where it repeats."""
    varied = [n for n, field in enumerate(fields) if 1 < field["distinct"] < field["filled"]][:MOST_COLUMNS]
    candidates = []
    for left, right in permutations(varied, 2):
        guessed = fields[right]["common_values"][0]["rows"] / fields[right]["filled"]
        if guessed < NEARLY and fields[left]["distinct"] >= fields[right]["distinct"] / 2:
            repeats, breaks = db.tuples(_tally("sample", left, right))[0]
            if repeats >= LEAST_EVIDENCE and breaks <= (1 - NEARLY) * repeats:
                candidates.append((not breaks, -repeats, left, right))
    counted = (_dependency(db, grid, left, right) for *_, left, right in sorted(candidates)[:MOST_COUNTED])
    return [found for found in counted if found["holds"] >= NEARLY]


def _pairs(table: str, left: int, right: int) -> str:
    return f"""
        select c{left} as value, c{right} as has, count(*) as rows, min(row) as row from {table}
        where value is not null and has is not null group by all"""


def _tally(table: str, left: int, right: int) -> str:
    return f"""
        select coalesce(sum(rows - 1), 0), coalesce(sum(rows - most), 0)
        from (select sum(rows) as rows, max(rows) as most from ({_pairs(table, left, right)}) group by value)"""


def _dependency(db: Tables, grid: Grid, left: int, right: int) -> Row:
    db.make("pairs", _pairs("grid", left, right))
    db.make(
        "breaking",
        """
        select *, first(has) over (partition by value order by rows desc, has) as usual from pairs
        where value in (select value from pairs group by value having count(*) > 1) qualify has <> usual""",
    )
    broken = db.value("select coalesce(sum(rows), 0) from breaking")
    examples = db.rows(f"""
        select value, has, usual, {grid.place} as place
        from (from breaking order by rows, row limit {SHOWN}) found order by rows, row""")
    holds = 1 - broken / db.value("select sum(rows) - count(distinct value) from pairs")
    return {
        "if": grid.headers[left],
        "then": grid.headers[right],
        "holds": holds,
        "broken": broken,
        "examples": examples,
    }


def find_joint_outliers(db: Tables, grid: Grid, fields: list[Row], share: float) -> list[Row]:
    """Pairs of values that are each usual, but not together.

    In two dimensions, at most 2/k² of any distribution lies beyond the Mahalanobis distance k.
    """
    scaled = [n for n, field in enumerate(fields) if field["scale"] and field["distinct"] > 2][:MOST_COUNTED]
    if len(scaled) < 2:
        return []
    quantities = ", ".join(
        f"c{n}, if(abs({fields[n]['scale']}) < 1e50 and c{n} not in (select unnest($dummies_{n}::varchar[])), "
        f"{fields[n]['scale']}, null) as x{n}"
        for n in scaled
    )
    dummies = {f"dummies_{n}": [dummy["value"] for dummy in fields[n]["dummies"]] for n in scaled}
    db.make("quantities", f"select row, {quantities} from grid", **dummies)
    found = (_joint_outliers(db, grid, one, other, share) for one, other in combinations(scaled, 2))
    return [pair for pair in found if pair]


def _joint_outliers(db: Tables, grid: Grid, one: int, other: int, share: float) -> Row | None:
    x, y = f"x{one}", f"x{other}"
    mean_x, spread_x, mean_y, spread_y, r = db.tuples(f"""
        select avg({x}), stddev_pop({x}), avg({y}), stddev_pop({y}), corr({x}, {y}) from quantities
        where {x} is not null and {y} is not null""")[0]
    if not (spread_x and spread_y and abs(r) < 1 - 1e-12):
        return None
    db.make(
        "far",
        f"""
        select *, (u * u - 2 * $r * u * v + v * v) / (1 - $r * $r) as square
        from (select row, [c{one}, c{other}] as pair, ({x} - $mx) / $sx as u, ({y} - $my) / $sy as v from quantities)
        where square > 2 / $share and greatest(u * u, v * v) <= 1 / $share""",
        r=r,
        mx=mean_x,
        sx=spread_x,
        my=mean_y,
        sy=spread_y,
        share=share,
    )
    examples = db.rows(f"""
        select pair as values, round(sqrt(square), 1) as distance, {grid.place} as place
        from (from far order by square desc, row limit {SHOWN}) found order by square desc, row""")
    names = [grid.headers[one], grid.headers[other]]
    return {"fields": names, "count": db.value("select count(*) from far"), "examples": examples} if examples else None
