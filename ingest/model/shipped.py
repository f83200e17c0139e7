"""Where the shipped shapes and queries lie."""

from pathlib import Path

PACKAGE = Path(__file__).parent.parent


def shipped(folder: str) -> Path:
    """A wheel holds `ontology`, `accumulators` and `sparql` inside the package; a checkout holds them beside it."""
    return PACKAGE / folder if (PACKAGE / folder).is_dir() else PACKAGE.parent / folder


def accumulator_queries() -> dict[str, str]:
    return {path.stem: path.read_text(encoding="utf-8") for path in sorted(shipped("accumulators").glob("*.sql"))}
