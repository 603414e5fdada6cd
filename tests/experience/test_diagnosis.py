import pytest

from experience import Library
from experience.diagnosis import diagnose
from tests.acts import NO_YAML, given, missing_module, repository
from tests.builders import HOSTS, answered, asked, injected, story

LAYERS = ["storage", "recallable", "evidence", "decay", "retrieval", "injection", "model-visible"]


def cause(text=""):
    with Library() as library:
        layer = diagnose(library, text).cause
    return layer and f"{layer.name}: {layer.reason}"


def test_every_layer_is_reported_in_order(library, data, run):
    library.approve(missing_module().lesson)

    layers = data("why", NO_YAML)["layers"]

    assert [(one["name"], one["ok"]) for one in layers] == list(zip(LAYERS, [*[True] * 6, None], strict=True))
    assert "[2.5 evidence] PASS" in run("why", NO_YAML).out
    assert "[5 model-visible] not known" in run("why", NO_YAML).out


def test_an_empty_store_fails_at_storage():
    assert cause(NO_YAML).startswith("storage: nothing has been learned")


def test_a_damaged_store_fails_at_storage(home, run):
    home.mkdir()
    (home / "store.db").write_text("not a database " * 99)

    assert "doctor --repair" in cause(NO_YAML)
    assert "[1 storage] FAIL" in run("debug").out


def test_a_match_that_is_not_approved_is_the_cause_whatever_else_is(library):
    library.teach("Release from main", ["git switch main"])
    missing_module()

    assert cause(NO_YAML) == "recallable: exp-2 matches, but its status is candidate"
    assert "1 of 2 sessions" in diagnose(library, NO_YAML).layers[2].reason


def test_a_match_in_another_project_is_named(library, tmp_path):
    library.approve(missing_module(folder=repository(tmp_path / "other")).lesson)

    assert cause(NO_YAML).startswith("recallable: exp-1 matches, but")
    assert "other" in cause(NO_YAML)


def test_a_near_miss_is_named_with_its_score_and_words(library):
    library.approve(missing_module().lesson)

    assert cause("ModuleNotFoundError: No module named 'lxml'").startswith("retrieval: nothing scored")
    assert "near misses: exp-1 0." in cause("ModuleNotFoundError: No module named 'lxml'")


def test_the_off_switch_is_a_cause(library):
    library.approve(missing_module().lesson)
    library.configure("recall", False)

    assert cause(NO_YAML) == "injection: the `recall` setting is off"


def test_debug_names_what_the_budget_dropped(library, data):
    for tool in ("uv", "poetry", "pdm"):
        library.teach(f"Run tests through {tool}", [f"{tool} run pytest"], symptom=NO_YAML)

    injection = data("debug", NO_YAML)["layers"][5]

    assert (injection["ok"], "was dropped" in injection["reason"]) == (True, True)


@pytest.mark.parametrize("host", HOSTS)
@pytest.mark.parametrize(
    ("shown", "replied", "visible"), [(True, True, True), (False, True, False), (False, False, None)]
)
def test_model_visible_is_looked_up_in_the_transcript(library, host, shown, replied, visible):
    library.approve(missing_module().lesson)
    turn = story(asked(NO_YAML), host=host, session="next")
    text = given(NO_YAML, session="next", host=host, transcript=str(turn.write()))

    turn.then(*[injected(text)] * shown, *[answered("I see.")] * replied).write()

    assert diagnose(library).layers[-1].ok is visible


def test_the_latest_prompt_is_read_back_to_find_what_it_would_have_matched():
    missing_module()

    given(NO_YAML, session="next", transcript=str(story(asked(NO_YAML), session="next").write()))

    assert cause() == "recallable: exp-1 matches, but its status is candidate"


def test_debug_adds_decay_and_the_latest_verdicts(data):
    missing_module(instead="pytest")

    report = data("debug")

    assert "G2" in report["capture"]["episodes"][0]["failed_gates"]
    assert report["decay"]["capacity"] == "ok"
