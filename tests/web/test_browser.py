from axe_playwright_python.sync_playwright import Axe
from support import STAFF, Site


def faults(page):
    """What axe-core finds serious at laptop and phone width, and whether the page is wider than the screen."""
    found = []
    for width in (390, 1366):
        page.set_viewport_size({"width": width, "height": 800})
        violations = Axe().run(page).response["violations"]
        found += [(v["id"], v["nodes"][0]["html"]) for v in violations if v["impact"] in ("serious", "critical")]
        found += ["too wide"] * page.evaluate("document.documentElement.scrollWidth > innerWidth")
    return found


def click(page, name, role="button"):
    with page.expect_navigation():
        page.get_by_role(role, name=name).first.click()


def press(page, key):
    with page.expect_navigation():
        page.keyboard.press(key)


def names(page):
    return page.locator(".change h2").all_inner_texts()


def approve_all_and_apply(page):
    page.get_by_text("Approve all").click()
    with page.expect_navigation():
        page.locator(".confirm[open] button.primary").click()
    click(page, "Apply", "link")
    click(page, "to VIVO")
    page.get_by_text("written and verified").wait_for()


def test_a_whole_morning(morning, serve, page):
    before = morning.triples()
    page.goto(serve(morning).entrance)
    click(page, "changes to review", "link")
    assert names(page)[0] == "Pell, Osric"

    page.get_by_label("Search the changes").fill("tao")
    page.get_by_label("Kind", exact=True).select_option("people")
    click(page, "Filter")
    assert names(page) == ["Tao, Jianhui", "Tao, Jianmei"]
    page.get_by_text("Approve all").click()
    page.locator(".confirm[open] .note").fill("titles spelt out")
    click(page, "Approve 2 changes")
    assert "Tao, Jianhui" not in names(page)

    click(page, "Reject: Ek, Bo")
    press(page, "u")
    assert "Ek, Bo" in names(page)
    click(page, "Reject: Ek, Bo")

    click(page, "Questions", "link")
    assert page.inner_text(".question h2") == "Tao, J"
    press(page, "1")
    assert page.inner_text(".question h2") == "Quaye, Mirela"
    press(page, "s")
    assert page.get_by_text("No question is open").is_visible()

    click(page, "Changes", "link")
    approve_all_and_apply(page)
    assert not faults(page)
    titles = morning.select("?t vcard:title ?x")
    assert titles == ["Assistant Professor", "Assistant Professor", "Professor", "Reader", "javascript:alert(1)"]

    click(page, "See run 2", "link")
    assert page.get_by_text("titles spelt out").count() == 2
    page.get_by_text("Undo this run").click()
    click(page, "Propose the undo")
    click(page, "Review the undo", "link")
    approve_all_and_apply(page)
    assert morning.triples() == before


def test_every_page_is_accessible_and_fits_a_phone(morning, serve, page, tmp_path):
    server = serve(morning)
    paths = ["/", "/changes", f"/changes/{morning.change_id('Tao, Jianhui')}?triples=1", "/apply", "/search?q=tao"]
    paths += [f"/questions/{question['id']}?q=tao" for question in morning.questions]
    paths += [
        f"/entity?iri={morning.iri('Tao, Jianhui')}&q=tao",
        "/quality",
        "/history",
        "/history/1",
        "/access",
        "/duplicates",
    ]
    found = {}
    page.goto(server.url)
    found[page.title()] = faults(page)
    page.get_by_label("Key").fill(server.state.key)
    click(page, "Open the desk")
    assert page.get_by_role("link", name="changes to review").is_visible()
    for path in [*paths, "/nowhere", "/query"]:
        page.goto(server.url + path)
        found[path] = faults(page)
    server.state.accounts.add("ines", "curator", "a long password")
    for url in (server.url, serve(Site(tmp_path / "empty")).entrance):
        page.goto(url)
        found[page.title()] = faults(page)
    assert {f"{title} · Review desk" for title in ("Enter the key", "Sign in", "Getting started")} < found.keys()
    assert {path: listed for path, listed in found.items() if listed} == {}


def test_accounts_are_managed_one_act_at_a_time(serve, page, tmp_path):
    server = serve(Site(tmp_path / "site"))
    accounts = server.state.accounts
    accounts.add("ines", "administrator", "a long password")
    accounts.add("carla", "viewer", None)
    accounts.make_token("forms")
    page.goto(server.url + "/access")
    page.get_by_label("Name").fill("ines")
    page.get_by_label("Password").fill("a long password")
    click(page, "Sign in")

    page.get_by_label("Reset password: carla").click()
    page.locator(".confirm[open]").get_by_label("New password").fill("carla's new password")
    assert not faults(page)
    click(page, "Set the password")
    assert accounts.sign_in("carla", "carla's new password", "")["role"] == "viewer"
    page.get_by_label("Change role: carla").click()
    assert page.locator(".confirm[open] select").input_value() == "viewer"
    page.locator(".confirm[open] select").select_option("curator")
    click(page, "Set the role")
    assert accounts.get("carla")["role"] == "curator"

    for label, confirmation, left in (
        ("Remove: carla", "Remove the account", lambda: accounts.find("carla")),
        ("Revoke: forms", "Revoke the token", accounts.tokens),
    ):
        page.get_by_label(label).dblclick()
        page.get_by_label(label).click()
        assert left()
        click(page, confirmation)
        assert not left()

    click(page, "Your password", "link")
    for present in ("a wrong password", "a long password"):
        page.get_by_label("Present password").fill(present)
        for field in page.get_by_label("New password").all():
            field.fill("a longer password")
        click(page, "Change the password")
        if "wrong" in present:
            assert "is wrong" in page.get_by_role("alert").inner_text() and not faults(page)
    assert "Changed your password" in page.get_by_role("status").inner_text()


def test_a_sources_name_stays_on_one_line(serve, page, tmp_path):
    site = Site(tmp_path / "site", staff=STAFF.replace("Lecturer", "Lecturer" * 30))
    config = site.folder / "ingest.toml"
    config.write_text(config.read_text().replace("sources.staff", "sources.human_resources"))
    site.night()
    server = serve(site)
    page.goto(server.entrance)
    page.goto(f"{server.url}/changes/{site.change_id('Quaye, Mirela')}")
    lines = "cell => { const all = new Range(); all.selectNodeContents(cell); return all.getClientRects().length }"
    for width in (390, 1024, 1366):
        page.set_viewport_size({"width": width, "height": 800})
        assert page.get_by_role("cell", name="human_resources").first.evaluate(lines) == 1
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
