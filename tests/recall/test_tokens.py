import pytest
from hypothesis import given
from hypothesis import strategies as st

import recall
from recall.text import vocabulary
from recall.text.glossary import error_classes, plain_words
from recall.text.rarity import EVERYDAY, FAMILIAR, UNIQUE, UNUSUAL, rarity
from recall.text.tokens import terms, words


def test_flags_and_dotted_names_are_one_word_each():
    assert words("Run `npm ci --dry-run` on go.sum, in C++") == [
        "run",
        "npm",
        "ci",
        "--dry-run",
        "on",
        "go.sum",
        "in",
        "c++",
    ]


def test_chinese_is_read_in_pairs_of_characters_and_apart_from_the_english_in_it():
    assert words("重跑pytest通过了") == ["重跑", "pytest", "通过", "过了"]


def test_full_width_letters_and_curly_apostrophes_read_as_plain_ones():
    assert words("ＮＰＭ can’t") == words("npm can't")


@pytest.mark.parametrize(
    "forms",
    [
        "migrate migrated migrating migrations",
        "dependency dependencies",
        "install installing installation",
        "stop stopped",
        "glibc_2.32 glibc_2.34",
        "libssl.so.3 libssl.so.1.1",
        "sqlite3.operationalerror django.db.utils.operationalerror",
    ],
)
def test_forms_of_one_word_are_one_term(forms):
    assert len({terms(word)[0] for word in forms.split()}) == 1


@pytest.mark.parametrize(
    "pair", ["python python3", "python3.11 python3.12", "console.error error", "string str", "notes not"]
)
def test_names_that_only_look_alike_stay_apart(pair):
    assert len({terms(word)[0] for word in pair.split()}) == 2


def test_a_compound_also_counts_by_its_parts():
    assert terms("pytest-asyncio") == ("pytest-asyncio", "pytest", "asyncio")


def test_short_forms_and_common_chinese_are_spelled_out():
    assert plain_words("k8s db 环境变量") == ["kubernetes", "database", "environment", "variable"]


@pytest.mark.parametrize(
    "text", ["模块找不到", "can’t find the module", "找不到 left-pad 模块", "code: 'MODULE_NOT_FOUND'"]
)
def test_many_phrases_name_one_class_of_error(text):
    assert list(error_classes(text)) == ["!module-not-found"]


def test_a_short_phrase_inside_a_word_names_nothing():
    assert error_classes("book a room") == {}


def test_rarity_rises_from_fillers_to_identifiers():
    ladder = ["the", "running", "databases", "cassette", "max_allowed_packet"]

    assert [rarity(word) for word in ladder] == [0, EVERYDAY, FAMILIAR, UNUSUAL, UNIQUE]


def test_another_release_of_the_stemmer_is_another_version_of_the_index(monkeypatch):
    before = recall.INDEX_VERSION

    monkeypatch.setattr("recall.text.snowball.VERSION", "99.0")

    assert before != recall.INDEX_VERSION


def test_a_projects_vocabulary_is_bounded_and_keeps_its_commonest_terms():
    counts = vocabulary.counted({"branch": 9}, map(str, range(10 * vocabulary.MOST_TERMS)))

    assert len(counts) == vocabulary.MOST_TERMS
    assert vocabulary.common(counts) == {"branch"}


@given(st.text())
def test_any_text_gives_words_with_terms_and_a_rarity(text):
    for word in plain_words(text):
        assert all(term and " " not in term for term in terms(word))
        assert 0 <= rarity(word) <= 1
