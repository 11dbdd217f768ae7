"""A gate must not pass on what it did not check."""

import json
import random

import pytest

import conventions
from conventions.baseline import likeness

pytestmark = pytest.mark.filterwarnings("ignore:stale baseline entry")

ROWS = {
    "plain": "{text}",
    "trn": "{text} (s-{number})",
    "stm": "r 1 s {number}.0 {number}.9 {text}",
    "isip": "sw1001A-ms98-a-{number:04} {number}.0 {number}.9 {text}",
}


@pytest.fixture(autouse=True)
def in_corpus(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def new_after(tmp_path):
    """The lines with a new finding, once accepted utterances are replaced by others."""

    def check(format, old, new):
        path = tmp_path / "call.txt"
        options = {"format": format, "convention": "isip", "select": ["preferred-spelling"]}

        def write(texts):
            rows = (ROWS[format].format(number=number, text=text) for number, text in enumerate(texts, 1))
            path.write_text("\n".join(rows) + "\n")

        write(old)
        (tmp_path / "b.json").unlink(missing_ok=True)
        assert conventions.write_baseline(path, "b.json", **options).added >= len(old)
        write(new)
        return [finding.line for finding in conventions.check(path, baseline="b.json", **options)]

    return check


@pytest.mark.parametrize("format", ROWS)
@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("it was alright", "alright so wholly different words"),
        ("alright so wholly different words", "it was alright"),
        ("it was alright", "he is alright"),
        ("alright", "we all thought the food alright"),
        ("oh alright", "oh we drove to the lake and the road was alright"),
        ("and the dog was alright after his long stay at the vet", "and alright we can talk about taxes"),
    ],
)
def test_an_entry_does_not_accept_a_different_utterance(new_after, format, old, new):
    assert new_after(format, [old], [new]) == [1]


@pytest.mark.parametrize("format", ROWS)
@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("alright", "alright whatsoever"),
        ("oh it was alright", "it was alright"),
        ("it was alright", "it is alright"),
        ("its ok alright", "It's OK alright"),
    ],
)
def test_an_entry_follows_its_utterance_through_a_small_edit(new_after, format, old, new):
    assert new_after(format, [old], [new]) == []


def lines_with_a_fault(vocabulary, most_words, count=300):
    chance = random.Random(1)
    lines = [chance.choices(vocabulary, k=chance.randint(0, most_words)) for _ in range(count)]
    return with_a_word(map(" ".join, lines), "alright")


def with_a_word(lines, word):
    chance = random.Random(word)
    return [
        " ".join([*words[:at], word, *words[at:]])
        for words in map(str.split, lines)
        for at in [chance.randint(0, len(words))]
    ]


@pytest.mark.parametrize("format", ROWS)
@pytest.mark.parametrize(
    "lines",
    [
        ["it was alright"] * 300,
        lines_with_a_fault(["oh", "yes"], 7),
        lines_with_a_fault([f"word{number}" for number in range(500)], 90),
    ],
    ids=["all the same", "each like many others", "longer than an entry holds"],
)
def test_findings_stay_accepted_when_a_word_is_added_to_each_line(new_after, format, lines):
    assert new_after(format, lines, with_a_word(lines, "yes")) == []
    assert len(new_after(format, lines, [*with_a_word(lines, "yes"), lines[0]])) == 1


@pytest.mark.parametrize("format", ["plain", "stm"])
def test_a_finding_is_compared_with_few_entries_however_many_there_are(new_after, monkeypatch, format):
    compared, compare = [], likeness.likeness
    monkeypatch.setattr(likeness, "likeness", lambda *pair: compared.append(1) or compare(*pair))
    counts = []
    for count in (100, 1000):
        lines = [f"line w{number} was alright" for number in range(count)]
        assert new_after(format, lines, [f"so {line} then" for line in lines]) == []
        counts.append(len(compared))
        compared.clear()
    assert 0 < counts[1] <= 12 * counts[0]


def test_an_entry_stays_with_its_utterance_when_another_has_the_same_times(tmp_path):
    path, options = tmp_path / "clips.csv", {"convention": "isip", "select": ["preferred-spelling"]}
    path.write_text("id,start,end,text\nu1,0,2,oh alright\nu2,0,2,oh well\n")
    conventions.write_baseline(path, "b.json", **options)
    path.write_text("id,start,end,text\nu1,0,2,oh all right\nu2,0,2,oh alright\n")
    assert [each.utterance for each in conventions.check(path, baseline="b.json", **options)] == ["u2"]


def test_an_entry_for_a_label_stays_with_its_turn(tmp_path):
    path, baseline = tmp_path / "call.txt", tmp_path / "b.json"
    options = {"convention": "ldc", "select": ["turn-label"]}

    def new_lines(first, third):
        path.write_text(f"A:{first}Do you garden?\n\nB:  A little.\n\nA:{third}So do I.\n")
        return [finding.line for finding in conventions.check(path, baseline=baseline, **options)]

    baseline.write_text('{"version": 1, "accepted": []}')
    assert new_lines(" ", "  ") == [1]
    conventions.write_baseline(path, baseline, **options)
    assert (new_lines(" So ", "  "), new_lines("  ", " ")) == ([], [5])

    # The first release stored such an entry with no words.
    stored = json.loads(baseline.read_text())
    del stored["accepted"][0]["after"]
    baseline.write_text(json.dumps(stored))
    assert (new_lines(" ", "  "), len(new_lines(" ", " "))) == ([], 1)


@pytest.mark.parametrize(
    "text", ["hello [silence]", "[silence] hello [silence] [silence]", "[silence] hello <b_aside>"]
)
def test_silence_beside_a_word_does_not_hide_a_low_rate(side, textgrid_of, text):
    def messages(path):
        return [each.message for each in conventions.check(path, select=["speech-rate"], convention="isip")]

    expected = messages(side("[silence]", "hello"))
    assert len(expected) == 1
    assert messages(side("[silence]", text)) == messages(textgrid_of("", text)) == expected


@pytest.fixture
def textgrid_of(tmp_path):
    """Writes a TextGrid of these texts, three seconds each."""

    def write(*texts):
        end = 3 * len(texts)
        lines = ['File type = "ooTextFile"', 'Object class = "TextGrid"', "", 0, end, "<exists>", 1]
        lines += ['"IntervalTier"', '"Ann"', 0, end, len(texts)]
        lines += [each for n, text in enumerate(texts) for each in (3 * n, 3 * n + 3, f'"{text}"')]
        (tmp_path / "talk.TextGrid").write_text("\n".join(map(str, lines)) + "\n")
        return tmp_path / "talk.TextGrid"

    return write
