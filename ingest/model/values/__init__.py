"""The types of value that a field can have. Each is cleaned in one place; meaning.sql says how it compares."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Literal

from ingest.model.values import contact, dates, identifiers, markup, numbers


@dataclass(frozen=True)
class ValueType:
    """`form` is how a value is written in RDF. `clean` gives tidy text its normal form, or raises Refused."""

    form: Literal["tagged", "plain", "iri"]
    clean: Callable[[str], str] | None = None


VALUE_TYPES = {
    "text": ValueType("tagged"),
    "prose": ValueType("tagged"),
    "formatted": ValueType("tagged", markup.formatted),
    "name": ValueType("tagged"),
    "surname": ValueType("tagged"),
    "label": ValueType("tagged"),
    "code": ValueType("plain"),
    "exact": ValueType("plain"),
    "email": ValueType("plain", contact.email),
    "phone": ValueType("plain", contact.phone),
    "url": ValueType("plain", contact.url),
    "date": ValueType("plain", dates.date),
    "day": ValueType("plain", dates.whole_day),
    "moment": ValueType("plain", dates.moment),
    "integer": ValueType("plain", numbers.integer),
    "long": ValueType("plain", partial(numbers.integer, digits=38)),
    "decimal": ValueType("plain", numbers.decimal),
    "amount": ValueType("plain", numbers.amount),
    "boolean": ValueType("plain", numbers.boolean),
    "doi": ValueType("plain", identifiers.doi),
    "pmid": ValueType("plain", identifiers.pmid),
    "pmcid": ValueType("plain", identifiers.pmcid),
    "issn": ValueType("plain", identifiers.issn),
    "isbn": ValueType("plain", identifiers.isbn),
    "ror": ValueType("plain", identifiers.ror),
    "orcid": ValueType("iri", identifiers.orcid),
    "class": ValueType("iri"),
    "choice": ValueType("iri"),
    "reference": ValueType("iri"),
}
# The type of a field whose shape gives only an XML Schema datatype.
BY_DATATYPE = {
    "anyURI": "url",
    "boolean": "boolean",
    "date": "day",
    "dateTime": "moment",
    "int": "integer",
    **dict.fromkeys(["integer", "long", "nonNegativeInteger", "positiveInteger", "gYear"], "long"),
    **dict.fromkeys(["decimal", "double", "float"], "decimal"),
}
