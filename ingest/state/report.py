"""What a night says of itself. It is stored as JSON with the night."""

from dataclasses import dataclass, field
from typing import Any


@dataclass
class SourceReport:
    """read = converted + skipped + rejected. A `held` source stays at its last good state, for the reason given."""

    read: int = 0
    converted: int = 0
    skipped: int = 0
    rejected: int = 0
    held: str | None = None
    proves_absence: bool = True
    unread_columns: list[str] = field(default_factory=list)
    files: list[tuple[str, str]] = field(default_factory=list)  # each file's name, and its raw copy
    lookup_files: dict[str, tuple[str, str]] = field(default_factory=dict)
    day: str = ""  # when the files were fetched
    origin: str = ""  # the name under which its record ids were first made


def source_reports(report: dict[str, Any]) -> dict[str, SourceReport]:
    return {name: SourceReport(**source) for name, source in report.get("sources", {}).items()}
