"""Reads CERIF 1.5 and 1.6 XML, whose entities point at each other by id, and KDSF reports, which are built from it."""

from collections.abc import Iterator
from pathlib import Path

from ingest.errors import InputError
from ingest.sources.formats.accounts import day_of, known, money, with_subtitle
from ingest.sources.formats.xml_input import Element, text_of
from ingest.sources.formats.xml_trees import outermost, text_in, texts_in
from ingest.sources.record import Item, Nested, Record, Rejected, Skipped, Value

Fields = dict[str, Value]

# Each element's id element and kind.
ENTITIES = {
    "cfPers": ("cfPersId", "people"),
    "Person": ("cfPersId", "people"),
    "cfOrgUnit": ("cfOrgUnitId", "organizations"),
    "Organisationseinheit": ("cfOrgUnitId", "organizations"),
    "cfProj": ("cfProjId", "projects"),
    "Drittmittelprojekt": ("cfProjId", "projects"),
    "cfFund": ("cfFundId", "grants"),
    "cfResPubl": ("cfResPublId", "publications"),
    "Publikation": ("cfResPublId", "publications"),
    "cfResPat": ("cfResPatId", "patents"),
    "Patent": ("cfResPatId", "patents"),
    "cfPrize": ("cfPrizeId", "prizes"),
}
UNPLACED = ("cfEvent", "cfEquip", "cfFacil", "cfSrv", "cfResProd", "Forschungsinfrastruktur", "Ausgründung")
# KDSF's terms, and the first block of the UUIDs in CERIF's vocabulary. The first that a work has decides.
WORK_TYPES = {
    "kdsf:Editorial": "EditorialArticle",
    "kdsf:Review": "Review",
    "kdsf:Rezension": "Review",
    "kdsf:LetterToTheEditor": "Comment",
    "kdsf:MeetingAbstract": "Abstract",
    "kdsf:Dissertation": "Thesis",
    "kdsf:Habilitationsschrift": "Thesis",
    "kdsf:Journalartikel": "AcademicArticle",
    "kdsf:Artikel": "Article",
    "kdsf:Sammelbandbeitrag": "Chapter",
    "kdsf:Monographie": "Book",
    "kdsf:Buch": "Book",
    "kdsf:Sammelband": "EditedBook",
    "kdsf:Konferenzband": "Proceedings",
    "kdsf:Konferenzpaper": "ConferencePaper",
    "kdsf:Konferenzbeitrag": "ConferencePaper",
    "kdsf:Konferenzposter": "ConferencePoster",
    "kdsf:ArbeitspapierForschungsbericht": "WorkingPaper",
    "kdsf:Preprint": "WorkingPaper",
    "kdsf:Forschungsdaten": "Dataset",
    "eda2d9e9": "AcademicArticle",
    "eda2d9eb": "Review",
    "eda2b2f7": "Review",
    "eda2d9e0": "Chapter",
    "b7ddff91": "Chapter",
    "eda2b2f6": "Book",
    "eda2d9e2": "Book",
    "2522c045": "Book",
    "f5e38c52": "EditedBook",
    "eda2d9ec": "Proceedings",
    "eda2d9ed": "ConferencePaper",
    "43afa201": "ConferencePaper",
    "eda2d9f4": "ConferencePoster",
    "eda2d9f0": "Thesis",
    "eda2d9f1": "Thesis",
    "eda2d9f2": "Report",
    "3acbc6f9": "WorkingPaper",
}
EDITOR, PUBLISHER, JOURNAL = "708b3df0", "7ef398b2", "eda2d9e8"
# KDSF's other funders are classes, such as "the federal states".
FUNDERS = {"kdsf:DFG": "Deutsche Forschungsgemeinschaft", "kdsf:EU": "Europäische Union"}
EMPLOYMENTS = ("cfPers_OrgUnit", "Beschaeftigung")


def read(path: Path) -> Iterator[Item]:
    """Where a file has works or projects, those are its records, and its people and units are extra."""
    index = _Index(path)
    for number, entity in enumerate(_entities(path), 1):
        place = f"{entity.tag} {number}"
        if entity.tag in UNPLACED:
            yield Skipped(place, f"the shapes have no kind for <{entity.tag}>")
            continue
        id_tag, kind = ENTITIES[entity.tag]
        extra = index.has_results and kind in ("people", "organizations")
        if not (key := text_in(entity, id_tag)):
            yield Rejected(place, f"the record has no {id_tag}")
        elif not (extra and kind == "people" and index.is_only_a_name(entity, key)):
            reader = _Reader(index, key, place)
            if kind == "publications" and key in index.journals:
                kind = "journals"
            yield Record(kind, key, place, getattr(reader, kind)(entity), extra)
            yield from reader.nested


def _entities(path: Path) -> Iterator[Element]:
    """A KDSF report's aggregate part uses the same names, for summaries that hold no CERIF element."""
    for element in outermost(path, [*ENTITIES, *UNPLACED, "cfClassScheme"]):
        if element.tag != "cfClassScheme" and element.find("Aggregationsniveau") is None:
            yield element


class _Index:
    """What a first pass over the file learns."""

    def __init__(self, path: Path) -> None:
        self.names: dict[str, Nested] = {}
        self.journals: dict[str, Nested] = {}
        self.units: set[str] = set()
        self.fundings: set[str] = set()
        self.credited: set[str] = set()
        self.award_numbers: dict[str, str | None] = {}
        self.has_results = False
        tags = {self._learn(element) for element in outermost(path, [*ENTITIES, *UNPLACED, "cfClassScheme"])}
        if tags == {"cfClassScheme"}:
            raise InputError(f"{path} is a CERIF vocabulary: it holds classes, not research records.")
        if "aggregate" in tags and not tags & ENTITIES.keys():
            raise InputError(f"{path} is a KDSF report of aggregates alone. Export it with its kdsf-basis part.")

    def _learn(self, element: Element) -> str:
        if element.find("Aggregationsniveau") is not None:
            project = text_in(element, "DrittmittelprojektId") or ""
            self.award_numbers[project] = text_in(element, "Ausdifferenzierung/Foerderkennzeichen")
            return "aggregate"
        id_tag, kind = ENTITIES.get(element.tag, ("", ""))
        key = kind and text_in(element, id_tag)
        if key and kind == "people":
            self.names[key] = _name(element)
        elif key and kind == "organizations":
            self.units.add(key)
        elif key:
            self.has_results = True
            self.credited.update(texts_in(element, "*/cfPersId"))
            if kind == "grants":
                self.fundings.add(key)
            if JOURNAL in _classes(element, "cfResPubl_Class"):
                self.journals[key] = known({"title": _text(element, "cfTitle"), "issn": text_in(element, "cfISSN")})
        return element.tag

    def is_only_a_name(self, person: Element, key: str) -> bool:
        """KDSF lists authors from elsewhere as people too. Without an employment, one gets no profile."""
        return key in self.credited and all(person.find(link) is None for link in (*EMPLOYMENTS, "cfPers_Prize"))


class _Reader:
    """Gives the fields of one entity, by its kind, and gathers the entities inside it."""

    def __init__(self, index: _Index, key: str, place: str) -> None:
        self.index, self.key, self.place = index, key, place
        self.nested: list[Record] = []

    def people(self, person: Element) -> Fields:
        holder = {"id": self.key}
        for link in (link for name in EMPLOYMENTS for link in person.iterfind(name)):
            for unit in texts_in(link, "cfOrgUnitId"):
                fields: Fields = {"person": holder, "organization": {"id": unit}, **_period(link)}
                self._nest("positions", f"{self.key}|{unit}|{fields['start'] or ''}", fields)
        for link in person.iterfind("cfPers_Prize"):
            prize, date = text_in(link, "cfPrizeId"), _date(link, "cfStartDate")
            self._nest(
                "awards", f"{self.key}|{prize}|{date or ''}", {"person": holder, "award": {"id": prize}, "date": date}
            )
        return {**self.index.names[self.key], "keywords": texts_in(person, "cfKeyw")}

    def organizations(self, unit: Element) -> Fields:
        return {"name": _text(unit, "cfName"), "abbreviation": text_in(unit, "cfAcro"), "urls": texts_in(unit, "cfURI")}

    def prizes(self, prize: Element) -> Fields:
        return {"name": _text(prize, "cfName")}

    def journals(self, _: Element) -> Fields:
        return dict(self.index.journals[self.key])

    def projects(self, project: Element) -> Fields:
        links = project.findall("cfProj_Fund")
        return {
            "title": _text(project, "cfTitle") or text_in(project, "cfAcro"),
            "description": _text(project, "cfAbstr"),
            "keywords": texts_in(project, "cfKeyw"),
            "participants": self._credited(project.findall("cfProj_Pers")),
            "grants": [self._grant(link, project, len(links) == 1) for link in links],
            **_period(project),
        }

    def grants(self, funding: Element) -> Fields:
        title = _text(funding, "cfName") or text_in(funding, "cfAcro")
        return {"title": title, "abstract": _text(funding, "cfDescr"), "amount": _amount(funding), **_period(funding)}

    def publications(self, work: Element) -> Fields:
        classes = {
            *texts_in(work, "DokumenttypId"),
            *texts_in(work, "PublikationstypId"),
            *_classes(work, "cfResPubl_Class"),
        }
        links = work.findall("cfPers_ResPubl")
        publishers = [link for link in work.iterfind("cfOrgUnit_ResPubl") if PUBLISHER in _classes(link, ".")]
        return {
            "type": next((vivo for term, vivo in WORK_TYPES.items() if term in classes), "Document"),
            "title": with_subtitle(_text(work, "cfTitle"), _text(work, "cfSubtitle")),
            "authors": self._credited([link for link in links if EDITOR not in _classes(link, ".")]),
            "editors": self._credited([link for link in links if EDITOR in _classes(link, ".")]),
            # The schema demands a whole date where only the year is known.
            "date": (_date(work, "cfResPublDate") or "").removesuffix("-01-01") or None,
            "venue": self._venue(work),
            "publisher": {"id": text_in(publishers[0], "cfOrgUnitId")} if publishers else None,
            "volume": text_in(work, "cfVol"),
            "issue": text_in(work, "cfIssue"),
            "first_page": text_in(work, "cfStartPage"),
            "last_page": text_in(work, "cfEndPage"),
            "doi": next(
                (text for text in texts_in(work, "cfFedId/cfFedId") if text.startswith("10.") or "doi.org/" in text),
                None,
            ),
            "isbn": texts_in(work, "cfISBN"),
            "urls": texts_in(work, "cfURI"),
            "abstract": _text(work, "cfAbstr"),
            "keywords": texts_in(work, "cfKeyw"),
        }

    def patents(self, patent: Element) -> Fields:
        return {
            "title": _text(patent, "cfTitle"),
            "number": text_in(patent, "cfPatentNum"),
            "filed": _date(patent, "cfRegistrDate"),
            "issued": _date(patent, "cfApprovDate"),
            "inventors": self._credited(patent.findall("cfPers_ResPat")),
            "abstract": _text(patent, "cfAbstr"),
        }

    def _credited(self, links: list[Element]) -> list[Nested]:
        keys = [key for link in links if (key := text_in(link, "cfPersId"))]
        return [{"id": key, **self.index.names.get(key, {})} for key in keys]

    def _venue(self, work: Element) -> Nested | None:
        related = texts_in(work, "cfResPubl_ResPubl/cfResPublId2") + texts_in(work, "cfResPubl_ResPubl/cfResPublId1")
        if journal := next((key for key in related if key in self.index.journals), None):
            return {"id": journal}
        series = text_in(work, "cfSeries")
        return {"title": series, "issn": text_in(work, "cfISSN"), "type": "Series"} if series else None

    def _grant(self, link: Element, project: Element, is_sole: bool) -> Nested:
        """KDSF has no entity for a funding: the project describes it."""
        key = text_in(link, "cfFundId") or ""
        if key in self.index.fundings:
            return {"id": key}
        named = [FUNDERS[term] for term in texts_in(project, "MittelgeberId") if term in FUNDERS]
        funder = text_in(project, "Foerderorganisation") or next(iter(named), None)
        fields: Fields = {
            "title": _text(project, "cfTitle"),
            "amount": _amount(link),
            "award_number": self.index.award_numbers.get(self.key) if is_sole else None,
            "funder": known({"name": funder}) if is_sole else None,
            "organization": [{"id": unit} for unit in texts_in(project, "cfOrgUnitId") if unit in self.index.units],
        }
        self._nest("grants", f"{self.key}|{key}", known(fields) | _period(project))
        return {"id": f"{self.key}|{key}"}

    def _nest(self, kind: str, key: str, fields: Fields) -> None:
        self.nested.append(Record(kind, key, self.place, fields, extra=True))


def _name(person: Element) -> Nested:
    return {"family_name": text_in(person, ".//cfFamilyNames"), "given_name": text_in(person, ".//cfFirstNames")}


def _text(holder: Element, name: str) -> str | None:
    """The original, where there are translations too."""
    return text_in(holder, f"{name}[@cfTrans='o']") or text_in(holder, name)


def _classes(holder: Element, link: str) -> set[str]:
    return {term if term.startswith("kdsf:") else term[:8] for term in texts_in(holder, f"{link}/cfClassId")}


def _amount(holder: Element) -> str | None:
    amount = holder.find("cfAmount")
    return None if amount is None else money(text_of(amount), amount.get("cfCurrCode"))


def _period(holder: Element) -> Fields:
    return {"start": _date(holder, "cfStartDate"), "end": _date(holder, "cfEndDate")}


def _date(holder: Element, name: str) -> str | None:
    """CERIF fills an open period with these dates."""
    day = day_of(text_in(holder, name))
    return None if day in ("1900-01-01", "1901-01-01", "2099-12-31") else day
