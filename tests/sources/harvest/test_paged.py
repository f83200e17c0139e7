import json

import pytest

from ingest.errors import InputError, UsageError

ROWS = [{"id": number} for number in range(5)]


def rows_in(pages):
    return [row for page in pages for row in json.loads(page.read_text())["rows"]]


def test_by_offset_where_the_service_gives_less_than_asked(site):
    def answer(request):
        return {"count": 5, "rows": ROWS[int(request.query["offset"]) :][:2]}

    source = site(answer, "json", paging="offset", items="rows", total="count", page_size=100)
    assert rows_in(source.harvest()) == ROWS
    assert (source.asked("offset"), source.asked("size")[0]) == (["0", "2", "4"], "100")
    assert source.reach() == "the service answers: 5 found"


def test_by_page_number_until_a_page_is_empty(site):
    source = site(
        lambda r: {"rows": ROWS[int(r.query["p"]) * 2 :][:2]},
        "json",
        paging="page",
        page_parameter="p",
        first=0,
        items="rows",
    )
    assert rows_in(source.harvest()) == ROWS


def test_by_the_link_header(site):
    def answer(request):
        if request.path == "/more":
            return 200, {"rows": ROWS[3:]}, {"X-Total": 5}
        return 200, {"rows": ROWS[:3]}, {"Link": '</first>; rel="first", </more>; rel="next"', "X-Total": 5}

    assert rows_in(site(answer, "json", paging="link", items="rows", total_header="X-Total").harvest()) == ROWS


def test_by_a_link_in_xml(site, in_turn):
    first = '<feed xmlns="urn:x" n="2"><link rel="next" href="?after=1"/><entry>a</entry></feed>'
    second = '<feed xmlns="urn:x" n="2"><entry>b</entry></feed>'
    source = site(
        in_turn(first, second), "xml", paging="link", items="entry", total="@n", next="link[@rel='next']/@href"
    )
    assert [(page.suffix, page.read_text()) for page in source.harvest()] == [(".xml", first), (".xml", second)]
    assert source.asked("after") == ["1"]


def test_one_request_for_each_id(site):
    source = site(lambda request: {"rows": [request.line]}, "json", path="/users/{id}", ids_from="staff.id")
    assert rows_in(source.harvest(["b/c", "a"])) == ["/users/a", "/users/b%2Fc"]


def test_only_the_newest_listing_is_returned(site, in_turn):
    source = site(in_turn({"rows": ROWS}, {"rows": ROWS[:1]}), "json")
    source.harvest()
    assert rows_in(source.harvest()) == ROWS[:1]


def test_a_listing_that_shrinks_under_the_walk_is_taken_again(site):
    rows = list(ROWS)

    def answer(request):
        reply = {"count": len(rows), "rows": rows[int(request.query["offset"]) :][:2]}
        rows[:] = ROWS[1:]
        return reply

    assert rows_in(site(answer, "json", paging="offset", items="rows", total="count").harvest()) == ROWS[1:]


@pytest.mark.parametrize(
    ("reply", "settings", "message"),
    [
        ({"count": 9, "rows": ROWS}, {"paging": "link", "total": "count"}, "counts 9 records and gave 5"),
        ({"count": 10, "rows": ROWS}, {"paging": "page", "total": "count"}, "counts 10 records and gave 5"),
        ({"rows": ROWS}, {"paging": "page"}, "pages repeat"),
        ({"rows": ROWS}, {"paging": "page", "total": "count"}, "has no count"),
        ({"results": ROWS}, {"paging": "page"}, "no records at `items`"),
        ("Please log in", {"paging": "page"}, r"reply from The service \(HTTP 200\).*not JSON"),
    ],
)
def test_what_is_not_proven_complete_fails(site, reply, settings, message):
    with pytest.raises(InputError, match=f"(?i){message}"):
        site(lambda _: reply, "json", items="rows", **settings).harvest()


def test_a_bad_path_is_the_configurations_fault(site):
    with pytest.raises(UsageError, match="not valid"):
        site(lambda _: {"rows": []}, "json", items="rows[").harvest()
