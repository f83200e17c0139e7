"""Where VIVO's query and update APIs depart from the SPARQL protocol."""

import os

import requests

from ingest.config.model import Production as Settings
from ingest.config.staging import Staging
from ingest.errors import UsageError
from ingest.production.base import Declined, Unreachable
from ingest.production.http import Denied
from ingest.production.sparql import SparqlEndpoint

SMALL_FORM_BYTES = 4096  # no server's limit is lower
WRONG_PASSWORD = "email/password combination is not valid"
REFUSALS = {
    WRONG_PASSWORD: "VIVO does not know this e-mail address and password. Check VIVO_EMAIL and VIVO_PASSWORD",
    "Account is not authorized": "VIVO knows the account, but its role lacks the permission {permission}. Grant it, "
    "or use the root account",
    "requires a new password": "VIVO wants a new password for the account. Log in once with a browser and set one",
    "must include first and last names": "VIVO wants the account to have a first name, a last name and a valid "
    "e-mail address. Add them on its User accounts page",
}


class VivoEndpoint(SparqlEndpoint):
    triple_types = ("text/plain",)  # VIVO's name for N-Triples
    _has_asked = False

    def _addresses(self, settings: Settings | Staging) -> tuple[str, str]:
        assert settings.url
        base = settings.url.rstrip("/").removesuffix("/api/sparqlQuery").removesuffix("/api/sparqlUpdate")
        return f"{base}/api/sparqlQuery", f"{base}/api/sparqlUpdate"

    def _sign_in(self) -> list[str]:
        email, password = os.environ.get("VIVO_EMAIL"), os.environ.get("VIVO_PASSWORD")
        if not email or not password:
            raise UsageError("Set VIVO_EMAIL and VIVO_PASSWORD in the environment, to an account that may use the API.")
        self.form = {"email": email, "password": password}
        return [password, email]

    def _post(self, url: str, form: dict[str, str], headers: dict[str, str]) -> requests.Response:
        """After a start with warnings, VIVO answers its first request with a status page, and does not carry it out."""
        reply = super()._post(url, form, headers)
        if reply.status_code == 500 and "query" in form and not self._has_asked:
            reply = super()._post(url, form, headers)
        self._has_asked = True
        return reply

    def _accepted(self, reply: requests.Response) -> bool:
        return reply.status_code == 200 and b"SPARQL update accepted" in reply.content

    def _failure(self, reply: requests.Response) -> Unreachable | Declined:
        refusal = next((words for words in REFUSALS if words.encode() in reply.content), None)
        if reply.status_code != 403 or not refusal:
            return self.connection.failure(reply)
        if refusal == WRONG_PASSWORD and int(reply.request.headers["Content-Length"]) > SMALL_FORM_BYTES:
            # Tomcat drops a form over the site's limit, and the password with it. A small one raises if that is wrong.
            self.select("SELECT ?n { BIND (1 AS ?n) }")
            return Declined("the request is over Tomcat's maxPostSize. Lower production.batch_bytes", final=True)
        permission = "UseSparqlUpdateApi" if reply.url.endswith("Update") else "UseSparqlQueryApi"
        return Denied(REFUSALS[refusal].format(permission=permission))
