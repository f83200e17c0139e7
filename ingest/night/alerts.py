"""What is worth telling someone. An alert is sent when it begins, and not again until it has ended."""

import datetime
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from ingest.config.model import Config
from ingest.config.quality import Alerts, Thresholds
from ingest.errors import IngestError, UsageError
from ingest.night.alert_sending import send
from ingest.night.staging_checks import run_checks, stored_results
from ingest.quality import figures
from ingest.review.status import headline, warnings
from ingest.site.folders import Folders
from ingest.state.database import Database
from ingest.state.nights import Night
from ingest.words import counted

Row = dict[str, Any]
# Consistency and timeliness show only once references are resolved and old records are kept.
STAGES = {"completeness": "extraction", "correctness": "extraction", "consistency": "load", "timeliness": "load"}


@contextmanager
def watched_night(folders: Folders, query: Callable[[str], object]) -> Iterator[None]:
    """Around a night: tells of its failure, or else runs the checks on staging and sends the new alerts."""
    try:
        yield
    except Exception as error:
        with suppress(IngestError, OSError):
            _tell(_alert_settings(folders), "the night failed", [str(error) or type(error).__name__])
        raise
    config, night = folders.site().config, folders.night()
    run_checks(folders.database, night.number, config.checks, query)
    if config.alerts:
        _send_new(folders.database, config.alerts, active_alerts(folders.database, config, night))


def _alert_settings(folders: Folders) -> Alerts | None:
    """Read by themselves, since a mistake elsewhere in the file may be why the night failed."""
    import tomllib

    with suppress(ValueError, KeyError):
        return Alerts.model_validate(tomllib.loads(folders.config_file.read_text(encoding="utf-8-sig"))["alerts"])
    return None


def _tell(settings: Alerts | None, subject: str, lines: list[str]) -> bool:
    failures = send(settings, subject, lines) if settings else []
    for failure in failures:
        print(f"The alert was not sent: {failure}", file=sys.stderr)
    return not failures


def _send_new(database: Database, settings: Alerts, active: dict[str, str]) -> None:
    """What could not be delivered is still new on the next night."""
    told = {name for (name,) in database.tuples("select name from alerts")} & active.keys()
    new = [text for name, text in active.items() if name not in told]
    if new and _tell(settings, counted(len(new), "alert"), new):
        told = set(active)
    with database.transaction() as connection:
        connection.execute("delete from alerts")
        connection.executemany("insert into alerts values (?)", [(name,) for name in told])


def active_alerts(database: Database, config: Config, night: Night) -> dict[str, str]:
    """In words, each under a name that stays the same from night to night."""
    alerts = {
        f"{name} held": f"{name} is held at its last good state: {source['held']}"
        for name, source in night.report["sources"].items()
        if source["held"]
    }
    measured = {(row["source"], row["stage"]): row for row in figures.metrics(database, night.number, "source")}
    for audit in figures.audits(database, night.number):
        if source := config.sources.get(name := audit["source"]):
            own = {metric: measured.get((name, stage), {}).get(metric) for metric, stage in STAGES.items()}
            alerts |= {f"{name} {what}": f"{name}: {text}" for what, text in _crossed(source.thresholds, audit | own)}
    for check in stored_results(database, night.number):
        if check["error"] or check["count"] > check["allow"]:
            outcome = f"cannot run: {check['error']}" if check["error"] else f"finds {counted(check['count'], 'row')}."
            alerts[f"check:{check['name']}"] = f'The check "{check["name"]}" {outcome}'
    return alerts


def _crossed(limits: Thresholds, measured: Row) -> Iterator[tuple[str, str]]:
    for name in ("through", *STAGES):
        if measured[name] is not None and measured[name] < (limit := getattr(limits, name)):
            words = "the share of records that gets through" if name == "through" else name
            yield name, f"{words} is {measured[name]:.1%}, below the threshold of {limit:.1%}."
    age = (datetime.datetime.now(datetime.UTC).date() - datetime.date.fromisoformat(measured["changed"])).days
    if limits.stale_days and age >= limits.stale_days:
        yield "stale", f"it is stale: its files have not changed since {measured['changed']}."
    if not measured["balanced"]:
        yield "audit", "its audit does not add up."


def send_digest(folders: Folders, status: Row) -> list[str]:
    """Sends what is pending and the alerts that stand, and returns those lines."""
    config = folders.site().config
    if not config.alerts or not (config.alerts.to or config.alerts.webhook_env):
        raise UsageError("The digest has nowhere to go. Add an [alerts] table to ingest.toml.")
    lines = [f"Night {status['night']} ({status['at'][:10]}): {headline(status)}", *warnings(status)]
    lines += [text for text in active_alerts(folders.database, config, folders.night()).values() if text not in lines]
    if failures := send(config.alerts, "what is pending", lines):
        raise IngestError(f"The digest was not sent: {'; '.join(failures)}")
    return lines
