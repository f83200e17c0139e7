"""The profile of one column. All of it is worked out from the column's distinct values."""

from ingest.pipeline.tables import Row, Tables
from ingest.quality.profiling.grids import Grid

SHOWN = 5
FEW_VALUES = 12
RARE, USUAL = 0.01, 0.9  # a pattern is rare below the first share, if the common ones make up the second
MOST_SPELLINGS = 200_000  # a column with more distinct values is no list of names to choose from
LONGEST_PATTERN = 40
# Told from a value's pattern, in which 9 is a digit, A a capital and a some other letters. The first fit counts.
TYPES = {
    "integer": r"[-+]?9+",
    "number": r"[-+]?9*\.9+",
    "date": r"9999[-/]99?([-/]99?([A ]99:99.*)?)?|99?[-/.]99?[-/.](99|9999)( 99?:99.*)?",
    "email": r"[^@ ]+@[^@ ]+\.[Aa]+",
    "url": r"[Aa]+://\S+",
    "doi": r"99\.9{4,9}/\S+",
    "orcid": r"9999-9999-9999-999[9A]",
}
DATE_FORMS = ("%Y-%m-%d", "%Y/%m/%d", "%Y-%m", "%d.%m.%Y")


def describe_column(db: Tables, grid: Grid, number: int, share: float) -> Row:
    _count_values(db, number)
    filled, distinct, shortest, longest = db.tuples(
        "select coalesce(sum(rows), 0), count(*), min(length(value)), max(length(value)) from counted"
    )[0]
    types = dict(db.tuples("select type, sum(rows) as n from forms group by type order by n desc, type"))
    main = _main_type(types)
    scale = _scale(db, main, f"c{number}")
    return {
        "name": grid.headers[number],
        "filled": filled,
        "fill_rate": filled / grid.rows if grid.rows else 0,
        "distinct": distinct,
        "type": main,
        "types": types,
        "lengths": [shortest, longest],
        "common_values": _commonest(db, grid, "true", FEW_VALUES if distinct <= FEW_VALUES else SHOWN),
        "dummies": _commonest(db, grid, "pattern is null", FEW_VALUES),
        **_patterns(db, grid),
        **(_spread(db, grid, number, scale, share) if scale else _extremes(db)),
        "variants": _variants(db) if main == "text" and distinct <= MOST_SPELLINGS else [],
        "scale": scale,
    }


def _commonest(db: Tables, grid: Grid, condition: str, limit: int) -> list[Row]:
    return db.rows(f"""
        select value, rows, {grid.place} as place
        from (from counted where {condition} order by rows desc, value limit {limit}) found
        order by rows desc, value""")


def _count_values(db: Tables, number: int) -> None:
    """Makes `counted` and `forms`. A dummy has no pattern. `row` is the first that has the value."""
    pattern = "regexp_replace(regexp_replace(value, '[a-z]+', 'a', 'g'), '[B-Z]', 'A', 'g')"
    for digit in range(9):  # four times as fast as translate()
        pattern = f"replace({pattern}, '{digit}', '9')"
    db.make(
        "counted",
        f"""
        select *, case when is_placeholder(value) then null when strlen(value) > {2 * LONGEST_PATTERN} then '…'
            else {pattern} end as pattern
        from (select c{number} as value, count(*) as rows, min(row) as row from grid where value is not null
            group by 1)""",
    )
    types = " ".join(f"when regexp_full_match(pattern, '{form}') then '{name}'" for name, form in TYPES.items())
    db.make(
        "forms",
        rf"""
        select *, case {types} else 'text' end as type, case when length(pattern) > {LONGEST_PATTERN} then '…'
            else regexp_replace(
                regexp_replace(pattern, '[a\x{{c0}}-\x{{1fff}}]+', 'a', 'g'), 'A{{4,}}', 'A+', 'g') end as form
        from (
            select pattern, sum(rows) as rows, min(row) as row, arg_min(value, row) as example from counted
            where pattern is not null group by pattern)""",
    )


def _main_type(types: dict[str, int]) -> str:
    if "number" in types:
        types = types | {"number": types["number"] + types.get("integer", 0), "integer": 0}
    commonest = max(types, key=types.__getitem__, default="empty")
    return commonest if not types or types[commonest] >= USUAL * sum(types.values()) else "text"


def _patterns(db: Tables, grid: Grid) -> Row:
    shares = """
        select form as pattern, sum(rows) as rows, min(row) as row, arg_min(example, row) as example,
            sum(rows) / sum(sum(rows)) over () as share from forms group by form"""
    common = f"from ({shares}) order by rows desc, pattern limit {SHOWN}"
    is_regular = f"(select sum(share) from ({common}) where pattern <> '…') >= {USUAL}"
    rare = f"from ({shares}) where share < {RARE} and {is_regular} order by rows, pattern limit {SHOWN}"
    columns = f"pattern, rows, example, {grid.place} as place"
    return {
        "patterns": db.rows(f"select {columns} from ({common}) found order by rows desc, pattern"),
        "rare_patterns": db.rows(f"select {columns} from ({rare}) found order by rows, pattern"),
    }


def _scale(db: Tables, main: str, column: str) -> str | None:
    """The SQL for the column as a quantity; for dates, in days. Digits with leading zeros are codes."""
    if main == "date":
        day_first = db.has(r"from counted where regexp_matches(value, '^(1[3-9]|[23]\d)[-/]\d\d?[-/]')")
        order = "%d{0}%m{0}" if day_first else "%m{0}%d{0}"
        forms = [*(order.format(mark) + year for year in ("%y", "%Y") for mark in "/-"), *DATE_FORMS]
        iso = f"try_cast(if({column}[5] = '-', {column}, null) as date)"
        other = f"try_strptime(split_part({column}, ' ', 1), {forms})::date"
        return f"(coalesce({iso}, {other}) - date '1970-01-01')::double"
    if main in ("integer", "number") and not db.has("from counted where pattern like '99%' and value like '0%'"):
        return f"try_cast(if(right({column}, 1) between '0' and '9', {column}, null) as double)"
    return None


def _extremes(db: Tables) -> Row:
    lowest, highest = db.tuples("select min(value), max(value) from counted where pattern is not null")[0]
    return {"min": lowest, "max": highest, "outlier_count": 0, "outliers": []}


def _spread(db: Tables, grid: Grid, number: int, scale: str, share: float) -> Row:
    """By Chebyshev's bound, at most 1/k² of any distribution lies more than k standard deviations from its mean."""
    db.make(
        "scaled",
        f"""
        from (select *, {scale} as x from (select *, value as c{number} from counted where pattern is not null))
        where abs(x) < 1e100""",
    )
    lowest, highest, mean = db.tuples(
        "select arg_min(value, (x, value)), arg_max(value, (x, value)), fsum(x * rows) / sum(rows) from scaled"
    )[0]
    far = f"""
        select *, abs(x - $mean)
            / nullif((select sqrt(fsum(rows * (x - $mean) ^ 2) / sum(rows)) from scaled), 0) as deviations
        from scaled where deviations > {share**-0.5}"""
    db.make("far", far, mean=mean or 0)
    outliers = db.rows(f"""
        select value, rows, round(deviations, 1) as deviations, {grid.place} as place
        from (from far order by deviations desc, value limit {SHOWN}) found order by found.deviations desc, value""")
    usual = db.tuples(
        "select arg_min(value, (x, value)), arg_max(value, (x, value)) from scaled anti join far using (value)"
    )
    count = db.value("select coalesce(sum(rows), 0) from far")
    return {"min": lowest, "max": highest, "outlier_count": count, "outliers": outliers, "usual": list(usual[0])}


def _variants(db: Tables) -> list[Row]:
    """Values that differ only in case, accents, punctuation, spacing or the order of words. The commonest is first."""
    return db.rows(f"""
        select list(value order by rows desc, value) as spellings, sum(rows) as rows, count(*) over () as clusters
        from (
            select *, array_to_string(list_sort(string_split(fold(replace(value, '.', '')), ' ')), ' ') as words
            from counted where pattern is not null and regexp_matches(pattern, '[Aa]|[^ -~]'))
        where words is not null group by words having count(*) > 1 order by rows desc, spellings limit {4 * SHOWN}""")
