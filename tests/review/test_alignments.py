import pytest

import conventions
from conventions.support import limits


@pytest.fixture
def systems(tmp_path):
    for name, text in {
        "ref": "the cat sat on the mat (ann-1)\nit was warm (bob-1)\nvery warm (bob-2)\n",
        "one": "the hat sat on mat (ann-1)\nit was warm (bob-1)\nvery very warm (bob-2)\n",
        "two": "the cat sat on the mat (ann-1)\nit was <img/src=x>&amp (bob-1)\nvery warm (bob-2)\n",
    }.items():
        (tmp_path / f"{name}.trn").write_text(text)


def errors(page):
    return [
        (each.get_attribute("title"), *each.locator("span").all_inner_texts())
        for each in page.locator(".edit").all()
    ]


def test_score_colours_each_error_and_still_prints_its_result(cli, visit, systems):
    result = cli("score", "ref.trn", "one.trn", "two.trn", "--style", "none", "--report", "page.html")
    assert "one.trn: WER 27.27%" in result.stdout
    page = visit()
    assert "27.27%" in page.inner_text("#totals")
    assert errors(page) == [
        ("substitution", "cat", "hat"),
        ("deletion", "the", "∗"),
        ("insertion", "∗", "very"),
    ]
    colours = page.locator(".edit").evaluate_all("all => all.map(each => getComputedStyle(each).color)")
    assert len(set(colours)) == 3

    page.get_by_label("Speaker").fill("bob")
    assert errors(page) == [("insertion", "∗", "very")]
    page.get_by_label("Show").select_option("All")
    page.get_by_label("Order").select_option("errors")
    assert page.locator("#list b").all_inner_texts() == ["bob-2", "bob-1"]
    page.locator("#system").select_option("two.trn")
    assert errors(page) == [("substitution", "warm", "<img/src=x>&amp")]
    assert page.locator("img").count() == 0


def test_compare_shows_boundaries_too(cli, visit, release, tmp_path):
    name = "sw1003A-ms98-a-trans.text"
    (tmp_path / name).write_text((release / name).read_text().replace("four miles", "five miles"))
    cli("compare", release / name, name, "--report", "page.html")
    page = visit()
    assert errors(page) == [("substitution", "four", "five")]
    assert "and 0 extra" in page.inner_text("#totals")


def test_too_many_words_are_refused(systems, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "PAGE_WORDS", 10)
    result = conventions.score(tmp_path / "ref.trn", tmp_path / "one.trn")
    with pytest.raises(conventions.ConventionsError, match="holds up to 10 aligned words"):
        conventions.report_alignments(result, tmp_path / "page.html")


def test_a_whole_recording_is_shown_in_parts(cli, visit, tmp_path):
    words = ["one", "two", "three"] * 200
    (tmp_path / "ref.trn").write_text(f"{' '.join(words)} (talk-1)\n")
    words[450] = "won"
    (tmp_path / "hyp.trn").write_text(f"{' '.join(words)} (talk-1)\n")
    cli("score", "ref.trn", "hyp.trn", "--report", "page.html")
    page = visit()
    assert errors(page) == [("substitution", "one", "won")]
    assert "part 3 of 3" in page.inner_text("#list .heading")
    page.get_by_label("Show").select_option("All")
    assert (page.inner_text("#shown"), page.locator("#list > li").count()) == ("1 utterance", 3)
