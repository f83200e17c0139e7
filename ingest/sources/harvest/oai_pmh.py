"""Any OAI-PMH 2.0 repository, in any metadata format."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import date
from functools import partial
from xml.sax.saxutils import escape

from ingest.config.harvest import Harvest
from ingest.errors import InputError
from ingest.sources.formats.xml_input import elements, local_name, root_of, text_of
from ingest.sources.harvest.client import BadRequest, Request, Unusable
from ingest.sources.harvest.listing import Expired, Page, Walk
from ingest.sources.harvest.service import Reply, Service

NAMESPACE = "http://www.openarchives.org/OAI/2.0/"
# Some repositories send the protocol's errors with these statuses.
ERROR_STATUSES = (400, 404, 422)
DELETED = "the repository has deleted the record"


class Repository(Service):
    name = "the repository"
    searches_by = ("sets",)
    takes = ("unlisted", "metadata_prefix")
    counts_roughly = True
    suffix = ".xml"

    @classmethod
    def searches(cls, settings: Harvest) -> bool:
        return bool(settings.sets) or not (settings.ids or settings.ids_from)

    def probe(self) -> str:
        """Also takes the watermark from the repository's own clock."""
        with self.asking(self._request(verb="Identify")) as reply:
            tags = _tags("responseDate", "repositoryName", "granularity")
            facts = {local_name(element): text_of(element) or "" for element in elements(reply.path, tags)}
            if "repositoryName" not in facts:
                raise InputError(f"{reply.path} is not an OAI-PMH repository's answer to Identify. Check `url`.")
        with suppress(ValueError):
            self.run.watermark = date.fromisoformat(facts.get("responseDate", "")[:10])
        self._start_of_day = "T00:00:00Z" if "hh" in facts.get("granularity", "") else ""
        return facts["repositoryName"]

    def search(self) -> None:
        self.probe()
        for name in self.settings.sets or [""]:
            deleted: set[str] = set()
            listed = Walk(self, partial(self._list_request, name), partial(_page, deleted), "").ids()
            self.run.got(listed - deleted)
            self.run.dropped |= dict.fromkeys(deleted, DELETED)
            # The pages say so themselves.
            self.run.known = {key: parts for key, parts in self.run.known.items() if key not in deleted}

    def fetch(self, ids: Sequence[str]) -> None:
        for key in ids:
            with self.unless_refused(key):
                self._fetch_record(key)

    def deletions(self, keys: Sequence[str]) -> bytes:
        headers = (f'<header status="deleted"><identifier>{escape(key)}</identifier></header>' for key in keys)
        records = "".join(f"<record>{header}</record>" for header in headers)
        return f'<OAI-PMH xmlns="{NAMESPACE}"><ListRecords>{records}</ListRecords></OAI-PMH>'.encode()

    def _fetch_record(self, key: str) -> None:
        prefix = self.settings.metadata_prefix
        deleted: set[str] = set()
        with self.asking(self._request(verb="GetRecord", metadataPrefix=prefix, identifier=key)) as reply:
            errors = [error.get("code") for error in elements(reply.path, _tags("error"))]
            if "cannotDisseminateFormat" in errors:  # the item is still there, so it is not lost
                self.run.dropped[key] = f"{self.name} does not offer the record as {prefix}"
                return
            if "badArgument" in errors:
                raise BadRequest(f"{reply.path} is an error: badArgument, for the record {key}.")
            listed = _page(deleted, reply, "").ids
        if listed:
            self.run.pages.append(reply.path)
            self.run.got(set(listed) - deleted)
            self.run.dropped |= dict.fromkeys(deleted, DELETED)
        else:
            self.missing(key)

    def _list_request(self, name: str, token: str) -> Request:
        """The window has no end: a record that changes during the walk would otherwise leave it and shift the rest."""
        if token:
            return self._request(verb="ListRecords", resumptionToken=token)
        since = {"from": f"{self.changed_since}{self._start_of_day}"} if self.changed_since else {}
        return self._request(
            verb="ListRecords", metadataPrefix=self.settings.metadata_prefix, set=name or None, **since
        )

    def _request(self, **parameters: str | None) -> Request:
        return Request(self.url, parameters, accept=ERROR_STATUSES)


def _page(deleted: set[str], reply: Reply, token: str) -> Page:
    """Adds to `deleted` the records that are marked so."""
    keys, total, following, is_answer = [], None, None, False
    for element in elements(reply.path, _tags("record", "resumptionToken", "error")):
        if (tag := local_name(element)) == "record":
            keys.append(key := text_of(element.find("{*}header/{*}identifier")) or "")
            (deleted.discard if element.find("{*}header[@status='deleted']") is None else deleted.add)(key)
        elif tag == "resumptionToken":
            size = element.get("completeListSize", "")
            total, following = int(size) if re.fullmatch("[1-9][0-9]{0,11}", size) else None, text_of(element)
        elif tag == "error" and element.get("code") == "badResumptionToken":
            raise Expired("its resumption token expired.")
        elif tag == "error" and element.get("code") not in ("noRecordsMatch", "idDoesNotExist"):
            raise Unusable(f"{reply.path} is an error: {element.get('code')}: {text_of(element)}")
        is_answer = True
    if not is_answer and root_of(reply.path).find("{*}ListRecords") is None:
        raise InputError(f"{reply.path} is not OAI-PMH.")
    return Page(keys, total, following)


def _tags(*names: str) -> list[str]:
    return [f"{{{NAMESPACE}}}{name}" for name in names]
