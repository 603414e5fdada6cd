"""Whatever people, agents and the clock do, in whatever order, the library keeps its promises."""

import json
import os
import re
import tempfile
from contextlib import suppress
from datetime import timedelta
from pathlib import Path

from freezegun import freeze_time
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from experience import ExperienceError, Library, Status, Text
from experience.exchange import document, merging
from experience.lessons import wording
from experience.review import proposals
from tests import wine
from tests.acts import given, missing_module, typed

MODULES = ("yaml", "lxml", "numpy", "redis")
modules = st.sampled_from(MODULES)
ids = st.integers(1, 5)
has_lessons = precondition(lambda self: self.library.store.last_number())


def error(module):
    return f"ModuleNotFoundError: No module named '{module}'"


class Lifecycle(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.scratch = tempfile.TemporaryDirectory()
        os.environ["EXPERIENCE_HOME"] = os.path.join(self.scratch.name, "home")
        self.freezer = freeze_time("2026-01-01")
        self.clock = self.freezer.start()
        self.library = Library()
        self.library.configure("libraryLimit", 3)
        self.approved = {}
        """The texts that a person was shown as they approved, taught or edited, by lesson."""
        self.known = {}
        self.sessions = 0

    def teardown(self):
        self.library.close()
        self.freezer.stop()
        self.scratch.cleanup()

    @rule(module=modules)
    def capture(self, module):
        lessons = self.library.store.where()
        vetoed = {
            one.id for one in lessons if one.vetoed and one.fingerprint and one.fingerprint.symptom.endswith(module)
        }
        self.sessions += 1

        episode = missing_module(module, session=f"session-{self.sessions}")

        if vetoed:
            assert (episode.outcome, episode.failed_gates) == ("refused", ["G8"])
            assert self.library.store.where() == lessons
        else:
            assert episode.outcome in ("created", "merged")

    @rule(module=modules)
    def an_agent_proposes(self, module):
        proposals.propose(self.library, Text(f"Vendor {module}", (f"cp -r ../{module} vendor/",), error(module)))

    @has_lessons
    @rule(number=ids)
    def an_agent_proposes_a_trigger(self, number):
        with suppress(ExperienceError):
            proposals.propose_triggers(self.library, number, ("the kettle is cold",))

    @has_lessons
    @rule(
        verb=st.sampled_from(["approve", "approve --everywhere", "teach x || y;", "undo", "pin", "edit 1 a ||"]),
        number=ids,
    )
    def an_unattended_chat_tries(self, verb, number):
        before = self.library.store.where()

        typed(f"{verb} {number}", person=False)

        assert self.library.store.where() == before

    @has_lessons
    @rule(verb=st.sampled_from(["approve", "approve", "approve --everywhere", "undo"]), number=ids)
    def a_person_trusts(self, verb, number):
        self.read(typed(f"{verb} {number}"))

    @has_lessons
    @rule(verb=st.sampled_from(["reject", "supersede", "pin", "unpin", "archive", "restore"]), number=ids)
    def a_person_decides(self, verb, number):
        assert "bug" not in typed(f"{verb} {number}")

    @has_lessons
    @rule(number=ids, verdict=st.sampled_from(["helped", "harmed"]))
    def a_person_gives_feedback(self, number, verdict):
        assert "bug" not in typed(f"feedback {number} {verdict}")

    @rule(module=modules)
    def a_person_teaches(self, module):
        self.read(typed(f"teach Install {module} first || uv add {module}"))

    @has_lessons
    @rule(number=ids, module=modules)
    def a_person_edits(self, number, module):
        self.read(typed(f"edit {number} About {module} || uv sync; uv run pytest -k {module}"))

    @rule()
    def a_person_approves_what_was_listed(self):
        typed("review")
        self.read(typed("review --approve-all"))

    @rule()
    def a_person_applies_decay(self):
        assert "bug" not in typed("decay --apply")

    @rule(days=st.sampled_from([-3, 1, 45, 400]))
    def the_clock_jumps(self, days):
        self.clock.tick(timedelta(days=days))

    @rule()
    def move_to_another_home(self):
        exported = document.export(self.library.store)
        file = Path(tempfile.mkdtemp(dir=self.scratch.name), "export.json")
        file.write_text(json.dumps(exported))
        self.library.close()
        os.environ["EXPERIENCE_HOME"] = str(file.parent / "home")
        self.library = Library()
        self.library.configure("libraryLimit", 3)

        merging.take_in(self.library, document.read(str(file)), file.name, trust=True)

        assert document.export(self.library.store) == exported

    def read(self, reply):
        assert "bug" not in reply
        shown = "\n".join(line.removeprefix("  | ") for line in reply.split("\n") if line.startswith("  | "))
        for text in texts_in(shown):
            self.approved.setdefault(text.partition("]")[0][1:], set()).add(text)

    @invariant()
    def only_text_that_a_person_approved_is_injected(self):
        for prompt in (*map(error, MODULES), "the kettle is cold"):
            for text in texts_in(given(prompt).removesuffix(f"\n{wording.CLOSE}")):
                lesson = self.library.get(text.partition("]")[0][1:])
                assert lesson.status is Status.VERIFIED
                assert text in self.approved[lesson.id]
                assert prompt != "the kettle is cold" or prompt in lesson.triggers

    @invariant()
    def nothing_is_lost(self):
        lessons = self.library.store.where()
        now = {one.id: (one.uid, self.library.history(one.id), set(self.library.evidence(one.id))) for one in lessons}
        for lesson_id, (uid, history, evidence) in self.known.items():
            assert (now[lesson_id][0], now[lesson_id][1][: len(history)]) == (uid, history)
            assert now[lesson_id][2] >= evidence
        self.known = now

    @invariant()
    def verified_and_pinned_lessons_are_not_archived(self):
        assert self.library.store.where("archived AND (pinned OR status = 'verified')") == []


def texts_in(block):
    return re.findall(r"^\[exp-\d+\].*(?:\n  .*)*", block, re.MULTILINE)


TestLifecycle = Lifecycle.TestCase
TestLifecycle.settings = settings(max_examples=5 if wine.RUNNING else 25, stateful_step_count=30)
