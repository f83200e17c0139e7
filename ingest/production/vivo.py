"""Where VIVO's query and update APIs depart from the SPARQL protocol."""

import os

import requests

from ingest.config.model import Production as Settings
from ingest.errors import UsageError
from ingest.production.base import Declined, Unreachable
from ingest.production.http import Denied
from ingest.production.sparql import SparqlEndpoint

TOMCAT_FORM_BYTES = 2 * 1024 * 1024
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

    def _addresses(self, settings: Settings) -> tuple[str, str]:
        assert settings.url
        base = settings.url.rstrip("/").removesuffix("/api/sparqlQuery").removesuffix("/api/sparqlUpdate")
        return f"{base}/api/sparqlQuery", f"{base}/api/sparqlUpdate"

    def _sign_in(self) -> list[str]:
        email, password = os.environ.get("VIVO_EMAIL"), os.environ.get("VIVO_PASSWORD")
        if not email or not password:
            raise UsageError("Set VIVO_EMAIL and VIVO_PASSWORD in the environment, to an account that may use the API.")
        self.form = {"email": email, "password": password}
        return [password, email]

    def _accepted(self, reply: requests.Response) -> bool:
        return reply.status_code == 200 and b"SPARQL update accepted" in reply.content

    def _failure(self, reply: requests.Response) -> Unreachable | Declined:
        refusal = next((words for words in REFUSALS if words.encode() in reply.content), None)
        if reply.status_code != 403 or not refusal:
            return self.connection.failure(reply)
        if refusal == WRONG_PASSWORD and int(reply.request.headers["Content-Length"]) > TOMCAT_FORM_BYTES:
            # Tomcat drops a form that is too large, and the password with it.
            return Declined("the request is over Tomcat's limit of 2 MiB. Lower production.batch_bytes", final=True)
        permission = "UseSparqlUpdateApi" if reply.url.endswith("Update") else "UseSparqlQueryApi"
        return Denied(REFUSALS[refusal].format(permission=permission))
