"""Models of the services, as answers for the loopback servers in sources/harvest."""

import re

from ingest.sources.harvest import nih_reporter, orcid, pubmed

A, B, C, D, E = (f"10.5555/{letter}" for letter in "abcde")
ARTICLE = """<PubmedArticle><MedlineCitation><PMID>{0}</PMID>
<Article><ArticleTitle>Moss {0}</ArticleTitle></Article></MedlineCitation><PubmedData><ArticleIdList>
<ArticleId IdType="doi">10.5555/{0}</ArticleId></ArticleIdList></PubmedData></PubmedArticle>"""
PELL, MA = "0000-0002-1825-0097", "0000-0001-5109-3700"


class Crossref:
    """`works` gives each DOI the day on which it was indexed. The search finds those not in `elsewhere`."""

    def __init__(self):
        self.works = dict.fromkeys([A, B, C, D, E], "2026-01-01")
        self.aliases, self.elsewhere, self.faults, self.overcount = {}, set(), {}, 0

    def __call__(self, request):
        if doi := request.path.removeprefix("/works").removeprefix("/"):
            if doi in self.aliases:
                return 301, "", {"Location": f"/works/{self.aliases[doi]}"}
            return {"message": self.work(doi)} if doi in self.works else (404, "Resource not found.")
        cursor, rows = request.query.get("cursor", "*"), int(request.query["rows"])
        if self.faults.get(cursor):
            return self.faults[cursor].pop()
        found, start = self.matching(request.query.get("filter", "")), int(cursor.replace("*", "0"))
        page = {"items": [self.work(doi) for doi in found[start : start + rows]], "next-cursor": str(start + rows)}
        return {"message-type": "work-list", "message": page | {"total-results": len(found) + self.overcount}}

    def work(self, doi):
        return {"DOI": doi, "title": [f"As of {self.works[doi]}"]}

    def matching(self, text):
        filters = [each.split(":", 1) for each in text.split(",") if each]
        if dois := [value for name, value in filters if name == "doi"]:
            return [doi for doi in dois if doi in self.works]
        since = dict(filters).get("from-index-date", "")
        return [doi for doi, day in self.works.items() if day >= since and doi not in self.elsewhere]


class PubMed:
    """`works` gives each PMID its days of entry and of change. A search silently stops at the cap."""

    def __init__(self, count):
        self.works = {str(n): {"edat": f"{2000 + n % 20}/01/01", "mdat": "2021/01/01"} for n in range(1, count + 1)}
        self.empty_fetches = 0

    def __call__(self, request):
        query = request.query
        if request.path == "/efetch.fcgi":
            self.empty_fetches -= 1
            found = [pmid for pmid in query["id"].split(",") if pmid in self.works and self.empty_fetches < 0]
            return f"<PubmedArticleSet>{''.join(map(ARTICLE.format, found))}</PubmedArticleSet>"
        first, last, kind = query.get("mindate", ""), query.get("maxdate", "9"), query.get("datetype", "edat")
        found = [pmid for pmid, days in self.works.items() if first <= days[kind] <= last]
        if "[doi]" in query["term"]:
            found = [pmid for pmid in found if f'"10.5555/{pmid}"' in query["term"]]
        ids = "".join(f"<Id>{pmid}</Id>" for pmid in found[: pubmed.CAP][int(query.get("retstart", 0)) :])
        return f"<eSearchResult><Count>{len(found)}</Count><IdList>{ids}</IdList></eSearchResult>"


def reply(content):
    return f'<OAI-PMH xmlns="http://www.openarchives.org/OAI/2.0/"><responseDate>2026-03-05T23:00:00Z</responseDate>{content}</OAI-PMH>'


def identify(granularity="YYYY-MM-DD"):
    return reply(f"<Identify><repositoryName>Fen</repositoryName><granularity>{granularity}</granularity></Identify>")


def listing(*keys, deleted=(), token=""):
    metadata = '<metadata><dc><title xmlns="http://purl.org/dc/elements/1.1/">Moss</title></dc></metadata>'
    records = [f"<record><header><identifier>{key}</identifier></header>{metadata}</record>" for key in keys]
    records += [f'<record><header status="deleted"><identifier>{key}</identifier></header></record>' for key in deleted]
    return reply(f"<ListRecords>{''.join(records)}<resumptionToken>{token}</resumptionToken></ListRecords>")


def datacite(dois, honours_cursor=True):
    def answer(request):
        if doi := request.path.removeprefix("/dois").strip("/"):
            return {"data": {"attributes": {"doi": doi}}} if doi in dois else (404, {"errors": [{"title": "Unknown"}]})
        start = int(request.query.get("page[cursor]", 1)) - 1 if honours_cursor else 0
        links = {"next": f"/dois?page%5Bcursor%5D={start + 3}"} if start + 2 < len(dois) else {}
        data = [{"attributes": {"doi": doi}} for doi in dois[start : start + 2]]
        return {"data": data, "meta": {"total": len(dois)}, "links": links}

    return answer


class Orcid:
    def __init__(self):
        self.works = {PELL: [1, 2], MA: [3]}
        self.changed = {PELL: "2020-01-01", MA: "2024-01-01"}
        self.merged, self.refusal = {}, 9044

    def __call__(self, request):
        _, owner, section, *codes = request.path.split("/")
        if owner == "search":
            first, last = (re.findall(r"(\d{4}-\d\d-\d\d)T", request.query["q"]) or ["", "9"])[:2]
            found = [{"orcid-identifier": {"path": each}} for each in self.works if first <= self.changed[each] <= last]
            return {"num-found": len(found), "result": found[: orcid.CAP] or None}
        if owner in self.merged:
            return 301, "", {"Location": f"/{self.merged[owner]}/record"}
        if owner not in self.works:
            return 409, {"error-code": self.refusal}
        if section == "works":
            credits = {
                "contributors": {"contributor": [{"credit-name": {"value": n}} for n in ("Osric Pell", "Hanh Do")]}
            }
            return {"bulk": [{"work": self.work(int(code)) | credits} for code in codes[0].split(",")]}
        groups = [{"work-summary": [self.work(code)]} for code in self.works[owner]]
        name = {"given-names": {"value": "Osric"}, "family-name": {"value": "Pell"}, "visibility": "public"}
        return {
            "orcid-identifier": {"path": owner},
            "person": {"name": name},
            "activities-summary": {"works": {"group": groups}},
        }

    def work(self, code):
        return {
            "put-code": code,
            "visibility": "public",
            "type": "journal-article",
            "title": {"title": {"value": "Moss"}},
        }


def reporter(request):
    """One grant of three years."""
    rows = [
        {
            "appl_id": year,
            "project_num": f"5R01GM000001-0{year}",
            "core_project_num": "R01GM000001",
            "fiscal_year": 2020 + year,
            "award_amount": 100,
            "organization": {"org_name": "FENLAND UNIVERSITY"},
        }
        for year in (1, 2, 3)
        if 2020 + year in request.query["criteria"].get("fiscal_years", [2020 + year])
    ]
    results = rows[: nih_reporter.CAP][request.query["offset"] :][: request.query["limit"]]
    return {"meta": {"total": len(rows)}, "results": results}
