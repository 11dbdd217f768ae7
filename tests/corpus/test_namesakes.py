"""`s1/01.TextGrid` and `s2/01.TextGrid` are two recordings, in figures, work logs and test sets."""

import pytest

import conventions
from conventions import ConfigError, Plan

TEXTS = {"s1": ["we took the early ferry", "it was alright"], "s2": ["the bus was late", "so we walked"]}


@pytest.fixture
def corpus(tmp_path):
    for number, (folder, texts) in enumerate(TEXTS.items(), 1):
        rows = [
            f"01 1 ann {n * 90 * number} {(n + 1) * 90 * number} {text}\n" for n, text in enumerate(texts)
        ]
        (tmp_path / f"{folder}.stm").write_text("".join(rows))
        (tmp_path / "corpus" / folder).mkdir(parents=True)
        output = tmp_path / "corpus" / folder / "01.TextGrid"
        conventions.convert(tmp_path / f"{folder}.stm", output, to="textgrid")
    return tmp_path / "corpus"


def test_stats_counts_both(corpus):
    figures = conventions.stats(corpus)
    assert (figures.conversations, figures.sides) == (2, 2)


def test_a_work_log_tells_them_apart_by_folder(corpus, tmp_path):
    def work(*names):
        rows = "".join(f"v{n},{name},2024-01-31,1\n" for n, name in enumerate(names))
        (tmp_path / "log.csv").write_text("validator,conversation,date,hours\n" + rows)
        rules = {"convention": "isip", "select": ["preferred-spelling"]}
        return conventions.work_stats(corpus, tmp_path / "log.csv", **rules).validators

    found = [
        (each.conversations, each.data_hours, each.findings) for each in work("s1/01", "s2\\01.TextGrid")
    ]
    assert found == [(1, 0.05, 1), (1, 0.1, 0)]
    with pytest.raises(ConfigError, match=r"`01` could be in .*s1.* or in .*s2"):
        work("01")


def test_an_audit_finds_no_repeated_id_and_names_the_one_with_no_audio(corpus, tmp_path):
    (tmp_path / "audio").mkdir()
    (tmp_path / "audio" / "other.wav").write_text("x")
    audit = conventions.audit_testset(None, corpus, audio=tmp_path / "audio")
    assert (audit.test.utterances, audit.repeated_ids) == (4, [])
    assert audit.missing_audio == ["s1_01", "s2_01"]


def test_a_selection_names_each_utterances_own_recording(corpus):
    rows = conventions.select_testset(corpus, Plan(speakers=1, sentences=4)).utterances
    assert [(row["recording"], row["text"]) for row in rows] == [
        (f"{folder}_01", text) for folder, texts in TEXTS.items() for text in texts
    ]
    assert len({row["id"] for row in rows}) == 4
