"""Fetches a source's records from a service, as files that the format's reader reads."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

from ingest.config.harvest import PAGING_KEYS, Harvest
from ingest.errors import InputError, UsageError
from ingest.model.values.refusal import Refused
from ingest.sources.harvest.client import Unusable
from ingest.sources.harvest.runs import Marks, Plan, Run, Runs, digest
from ingest.sources.harvest.service import Service

SERVICES = {
    "pubmed": "pubmed.PubMed",
    "crossref": "crossref.Crossref",
    "openalex": "openalex.OpenAlex",
    "orcid": "orcid.Orcid",
    "datacite": "datacite.DataCite",
    "oai-pmh": "oai_pmh.Repository",
    "nih-reporter": "nih_reporter.Reporter",
    "nsf-awards": "nsf_awards.Awards",
    "http": "paged.Paged",
}
SEARCH_KEYS = ("institution", "query", "parameters", "sets")
SPECIAL_KEYS = ("unlisted", "metadata_prefix", "paid_plan", *PAGING_KEYS)
# A change to one of these means that other records are wanted.
SCOPE_KEYS = {*SEARCH_KEYS, "service", "url", "metadata_prefix"}


def harvest(format: str, settings: Harvest, folder: Path, ids: Sequence[str], today: date) -> list[Path]:
    """The pages that no published night has taken in, in the order in which later ones win. There may be none.

    `ids` are those of `ids_from`. Raises InputError unless the harvest is proven complete; the next call resumes it.
    """
    kind = _checked_service(format, settings)
    wanted = sorted(set(_cleaned(kind, [*settings.ids, *ids])[0].values()))
    try:
        runs = Runs(folder)
        runs.delivered.unlink(missing_ok=True)
        # A resumed run covers only the time up to the day on which it began.
        if _run(kind, settings, runs, wanted, today).day < today and kind.is_incremental(settings):
            _run(kind, settings, runs, wanted, today)
        runs.delivered.touch()
        return runs.pages()
    except OSError as error:
        raise InputError(f"The harvest cannot be saved in {folder}: {error.strerror}.") from error


def dropped_ids(format: str, settings: Harvest, folder: Path | None, ids: Sequence[str] = ()) -> dict[str, str]:
    """The ids, as they were given, that cannot be asked for or brought nothing when last asked, each with the reason.

    Without the harvest's `folder`, only the former.
    """
    usable, reasons = _cleaned(_service(format, settings), [*settings.ids, *ids])
    unanswered = Runs(folder).latest().dropped if folder else {}
    return reasons | {text: unanswered[cleaned] for text, cleaned in usable.items() if cleaned in unanswered}


def consumed(folder: Path) -> None:
    """Moves the watermark past the pages that `harvest` last returned, and drops them; but not after a failure."""
    if (folder / "delivered").exists():
        Runs(folder).consume()


def reach(format: str, settings: Harvest) -> str:
    """Makes one cheap request and says what it showed."""
    kind = _checked_service(format, settings)
    with TemporaryDirectory() as scratch:
        service = kind(settings, Run(Path(scratch), Plan(scope="", day=date.today()), {}))
        with service.client.session:
            words = service.probe()
            service.check_search()
    return f"{kind.name} answers: {words}"


def is_listing(format: str, settings: Harvest) -> bool:
    """Whether the pages are `parts` of a whole listing. Otherwise they are `updates`, and absence means nothing."""
    return _service(format, settings).is_listing


def mistakes(format: str, settings: Harvest) -> Iterator[str]:
    """What is wrong with the settings for this format."""
    kind = _service(format, settings)
    if settings.service not in (None, "http", format) and (settings.service, format) != ("oai-pmh", "cerif"):
        yield f'service: {kind.name} does not send the format "{format}".'
    if not (settings.url or kind.default_url):
        yield "url is missing."
    for key in SEARCH_KEYS:
        if getattr(settings, key) and key not in kind.searches_by:
            yield f"{key}: {kind.name} has no such search."
    if not (kind.searches(settings) or settings.ids or settings.ids_from):
        yield f"Say what to fetch, with {', '.join(kind.searches_by)}, ids or ids_from."
    if kind.is_listing and bool(settings.ids or settings.ids_from) != ("{id}" in (settings.url or "")):
        yield "ids and ids_from go with an {id} in url."
    for key in SPECIAL_KEYS:
        if key not in kind.takes and getattr(settings, key) != Harvest.model_fields[key].default:
            yield f"{key}: it has no effect on {kind.name}."
    if kind.query_parameter in settings.parameters:
        yield f"parameters.{kind.query_parameter}: give it as query."
    for name in sorted(settings.parameters.keys() & kind.own_parameters(settings)):
        yield f"parameters.{name}: institution or query is sent as that too, so one would be lost. Give only one."
    if not kind.is_listing:
        yield from (f"{key}: it is blank, and so would match everything." for key in _blank_searches(settings))
    for text in settings.institution:
        try:
            kind.clean_institution(text)
        except Refused as refusal:
            yield f'institution: "{text}" {refusal}.'


def _blank_searches(settings: Harvest) -> Iterator[str]:
    given = {f"parameters.{name}": value for name, value in settings.parameters.items()}
    given |= {key: value for key in ("institution", "query") if (value := getattr(settings, key))}
    for key, value in given.items():
        texts = [value] if isinstance(value, str) else value
        if not texts or not all(text.strip() for text in texts):
            yield key


def _service(format: str, settings: Harvest) -> type[Service]:
    module, name = SERVICES.get(settings.service or format, SERVICES["http"]).split(".")
    kind: type[Service] = getattr(import_module(f"{__name__}.{module}"), name)
    return kind


def _checked_service(format: str, settings: Harvest) -> type[Service]:
    if found := list(mistakes(format, settings)):
        raise UsageError(f"The harvest's settings need fixing: {' '.join(found)}")
    return _service(format, settings)


def _cleaned(kind: type[Service], texts: Iterable[str]) -> tuple[dict[str, str], dict[str, str]]:
    """The usable texts with their ids, and the others with the reason. One bad id must not hold back the rest."""
    usable, refused = {}, {}
    for text in texts:
        try:
            if not text.strip():
                raise Refused("is empty")
            usable[text] = kind.clean_id(text.strip())
        except Refused as refusal:
            refused[text] = f"{kind.name} is not asked for the id, which {refusal}"
    return usable, refused


def _run(kind: type[Service], settings: Harvest, runs: Runs, ids: list[str], today: date) -> Plan:
    latest = runs.latest()
    scope = digest(kind.name + settings.model_dump_json(include=SCOPE_KEYS))
    is_recent = latest.full_on is not None and 0 <= (today - latest.full_on).days < settings.full_every
    since = latest.since if is_recent and scope == latest.scope and kind.is_incremental(settings) else None
    run = runs.begin(Plan(scope=scope, day=today, since=since), latest, may_resume=not kind.is_listing)
    service = kind(settings, run)
    try:
        with service.client.session:
            _collect(service, ids, set(latest.asked))
    except Unusable:
        run.discard()
        raise
    marks = _marks_after(run, latest, ids)
    run.finish(
        marks, service.suffix, joined=service.suffix == ".json" and not kind.is_listing, packed=not kind.is_listing
    )
    if not run.plan.since:
        runs.drop_before(marks.run)
    return run.plan


def _collect(service: Service, ids: list[str], asked_before: set[str]) -> None:
    run = service.run
    if service.searches(service.settings):
        service.check_search()
        service.search()
    ids = [each for each in ids if each not in run.found]
    if run.plan.since:
        service.refresh([each for each in ids if each in asked_before])
        service.fetch([each for each in ids if each not in asked_before])
    else:
        service.fetch(ids)
        _settle_unlisted(service, sorted(set(run.known).difference(run.found, run.gone, ids)))
    if deleted := run.deleted():
        service.probe()  # under a wrong address, every record would be "not found"
        run.add_page(service.deletions(deleted))


def _settle_unlisted(service: Service, ids: list[str]) -> None:
    """A record that has left a search may only have changed, so by default the service is asked for it by name."""
    if service.settings.unlisted == "keep":
        service.recheck(ids)
    else:
        for each in ids:
            service.run.lost(each)


def _marks_after(run: Run, latest: Marks, ids: list[str]) -> Marks:
    earlier = run.known if run.plan.since else {}
    # Between full runs an id is not asked for again, so last time's answer stands unless its record has turned up.
    still_dropped = latest.dropped.keys() - run.found.keys() - run.aliases if run.plan.since else set()
    dropped = {key: latest.dropped[key] for key in still_dropped} | run.dropped
    return Marks(
        run=latest.run + 1,
        scope=run.plan.scope,
        since=run.watermark,
        full_on=latest.full_on if run.plan.since else run.plan.day,
        asked=ids,
        known={key: parts for key, parts in earlier.items() if key not in run.gone} | run.found,
        dropped={key: dropped[key] for key in ids if key in dropped},
    )
