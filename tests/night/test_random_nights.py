"""Random nights of source edits, edits in VIVO, approvals and rejections, against a model of the merge table."""

import os
import shutil
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, rule
from support import Site

PEOPLE = {"1": "Quaye", "2": "Pell"}
FIELDS = {"title": ("hasTitle", "Title", "title"), "phone": ("hasTelephone", "Telephone", "telephone")}
SLOTS = [(key, name) for key in PEOPLE for name in FIELDS]
EDITS = st.dictionaries(st.sampled_from(SLOTS), st.sampled_from([None, "1", "2", "3"]), max_size=3)


@dataclass
class Slot:
    """One field of one person. It shares no code with the product."""

    wanted: str | None = None
    base: str | None = None
    ours: bool = False
    production: str | None = None
    rejected: set = field(default_factory=set)

    def tonight(self):
        """Returns "propose", "ask" or None."""
        w, b, p = self.wanted, self.base, self.production
        outcome = None
        if w == p:
            self.base, self.ours = w, self.ours and b == w
        elif w != b and (w is not None or self.ours):
            outcome = "propose" if p == b else "ask"
        removal = ("remove", p) if w is None and outcome else None
        self.rejected = {value for value in self.rejected if isinstance(value, str) or value == removal}
        if outcome and (removal or w) in self.rejected:
            if outcome == "ask":
                self.keep_vivos()
            return None
        return outcome

    def write(self):
        self.production = self.base = self.wanted
        self.ours, self.rejected = self.wanted is not None, set()

    def keep_vivos(self):
        self.base, self.ours = self.wanted, False


class Nights(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = Path(tempfile.mkdtemp())
        self.slots = {slot: Slot() for slot in SLOTS}
        self.site = Site(self.folder / "site", staff=self.feed()).settle()
        self.made = 0

    def teardown(self):
        shutil.rmtree(self.folder)

    def feed(self):
        rows = [
            [key, "Ann", family, *(self.slots[key, name].wanted or "" for name in FIELDS)]
            for key, family in PEOPLE.items()
        ]
        return "\n".join(map(",".join, [["id", "given_name", "family_name", *FIELDS], *rows]))

    def card(self, key):
        return f"?card vcard:hasName/vcard:familyName '{PEOPLE[key]}'@en-US ."

    def edit_by_hand(self, key, name, value):
        link, node_class, predicate = FIELDS[name]
        slot, held = (
            self.slots[key, name],
            f"?card vcard:{link} ?node . ?node a vcard:{node_class} ; vcard:{predicate} ?old",
        )
        if value == slot.production:
            return
        self.made += 1
        if slot.production is None:
            node = f":n{self.made}"
            self.site.edit(
                "",
                f"?card vcard:{link} {node} . {node} a vcard:{node_class} ; vcard:{predicate} '{value}'@en-US",
                self.card(key),
            )
        elif value is None:
            self.site.edit(held, "", self.card(key) + held)
        else:
            self.site.edit(
                f"?node vcard:{predicate} ?old", f"?node vcard:{predicate} '{value}'@en-US", self.card(key) + held
            )
        slot.production = value

    def night(self):
        """Runs one, and checks that it proposes and asks just what the model does."""
        expected = {slot: outcome for slot, state in self.slots.items() if (outcome := state.tonight())}
        self.site.night()
        keys = {f"{family}, Ann": key for key, family in PEOPLE.items()}
        found = {(keys[row["name"]], row["field"]): ("ask", row["id"]) for row in self.site.questions}
        for change in self.site.sheet("changes"):
            for line in self.site.json("show", change["id"])["lines"]:
                if line["status"] == "pending":
                    found[keys[change["name"]], line["field"]] = ("propose", line["id"])
        assert {slot: outcome for slot, (outcome, _) in found.items()} == expected
        return found

    @rule(
        source=EDITS,
        by_hand=EDITS,
        verdicts=st.lists(st.sampled_from([True, True, False, None]), min_size=4, max_size=4),
    )
    def a_day_and_a_night(self, source, by_hand, verdicts):
        for slot, value in source.items():
            self.slots[slot].wanted = value
        for slot, value in by_hand.items():
            self.edit_by_hand(*slot, value)
        self.site.feed(staff=self.feed())
        for (slot, (outcome, identifier)), verdict in zip(sorted(self.night().items()), verdicts, strict=False):
            if verdict is not None:
                self.decide(self.slots[slot], outcome, identifier, verdict)
        self.site.run("apply")
        for (key, name), slot in self.slots.items():
            link, _, predicate = FIELDS[name]
            assert self.site.select(f"{self.card(key)} ?card vcard:{link}/vcard:{predicate} ?x") == [
                slot.production
            ] * bool(slot.production)
        assert self.site.loose_ends() == []
        # What was decided does not come again; only what was left open does.
        assert len(self.night()) <= verdicts.count(None)

    def decide(self, slot, outcome, identifier, accept):
        if outcome == "ask":
            self.site.run("decide", identifier, "source" if accept else "vivo")
            (slot.write if accept else slot.keep_vivos)()
        else:
            self.site.run("approve" if accept else "reject", identifier)
            slot.write() if accept else slot.rejected.add(slot.wanted or ("remove", slot.production))


TestNights = Nights.TestCase
TestNights.settings = settings(
    max_examples=int(os.environ.get("RANDOM_NIGHTS", 3)),
    stateful_step_count=6,
    derandomize=True,
    deadline=None,
    phases=[Phase.generate],
    suppress_health_check=list(HealthCheck),
)
