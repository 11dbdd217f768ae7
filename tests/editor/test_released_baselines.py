"""The first release wrote the baselines in `released/`, for the files beside them. Never change them."""

import json
import runpy
import shutil
from pathlib import Path

import pytest

import conventions

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

TEXTS = ["isip", "ldc", "formats"]
BASELINE = "text-baseline.json"
SIDE_A, WORDS_B = Path("isip/sw1001A-ms98-a-trans.text"), Path("isip/sw1001B-ms98-a-word.text")


@pytest.fixture(autouse=True)
def in_released_corpus(tmp_path, monkeypatch):
    shutil.copytree(Path(__file__).with_name("released"), tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


@pytest.fixture(params=["as released", "rewritten"])
def baseline(request):
    if request.param == "rewritten":
        assert conventions.write_baseline(TEXTS, BASELINE).added == 0
    return BASELINE


def test_it_accepts_every_finding_that_it_did(baseline):
    assert len(conventions.check(TEXTS)) > 80
    assert conventions.check(TEXTS, baseline=baseline) == []


def test_it_accepts_the_findings_in_audio(tmp_path):
    runpy.run_path(shutil.copy(Path(__file__).parents[2] / "examples/audio/make_call.py", tmp_path))
    assert len(conventions.check("audio", audio="sw01002.wav")) == 4
    assert conventions.check("audio", audio="sw01002.wav", baseline="audio-baseline.json") == []


@pytest.mark.parametrize(
    ("path", "old", "new", "rules"),
    [
        (SIDE_A, "0.60 1.60", "0.60 1.55", ["short-utterance", "speech-rate", "gap"]),
        (SIDE_A, "1.75 20.00", "1.75 20.50", ["long-utterance", "speech-rate", "overlap"]),
        (WORDS_B, "alone", "along", ["word-alignment"]),
        (WORDS_B, "1.00 1.00 we", "1.00 1.05 we", ["word-alignment"]),
    ],
)
def test_a_finding_whose_facts_change_is_new(baseline, path, old, new, rules):
    path.write_text(path.read_text().replace(old, new))
    assert [finding.rule for finding in conventions.check("isip", baseline=baseline)] == rules


def test_a_rule_that_rewords_its_message_brings_no_finding_back(baseline, monkeypatch):
    from conventions.checking.locate import Locator

    place = Locator.finding
    monkeypatch.setattr(Locator, "finding", lambda *given: place(*given)._replace(message="see `page` 12"))
    assert {finding.message for finding in conventions.check(TEXTS)} == {"see `page` 12"}
    assert conventions.check(TEXTS, baseline=baseline) == []


def test_of_several_findings_on_one_token_an_entry_accepts_its_own(baseline):
    stored = json.loads(Path(baseline).read_text())
    stored["accepted"] = [each for each in stored["accepted"] if not each["message"].startswith("`;`")]
    Path(baseline).write_text(json.dumps(stored))
    assert [finding.facts for finding in conventions.check("ldc", baseline=baseline)] == [(";",)]


def test_a_released_entry_may_state_a_negative_time(side):
    path = side("so")
    path.with_name("sw1001A-ms98-a-word.text").write_text("sw1001A-ms98-a-0001 -0.20 3.00 so\n")
    conventions.write_baseline(path, "b.json", select=["word-alignment"])
    stored = json.loads(Path("b.json").read_text())
    assert stored["accepted"][0].pop("facts") == ["-0.20 s", "3.00 s"]
    Path("b.json").write_text(json.dumps(stored))
    assert conventions.check(path, baseline="b.json", select=["word-alignment"]) == []
