import json
from pathlib import Path

import pytest

import conventions
from conventions import ContentError


def isip(*rows, side="sw1001A"):
    """Rows of (end, text), each starting where the last ended."""
    starts = [0, *(end for end, _ in rows)]
    return "".join(
        f"{side}-ms98-a-{number + 1:04} {starts[number]:.6f} {end:.6f} {text}\n"
        for number, (end, text) in enumerate(rows)
    )


@pytest.fixture
def compared(write):
    def compare(reference, other, **options):
        files = [
            write(f"{name}/sw1001A-ms98-a-trans.text", text)
            for name, text in (("ref", reference), ("new", other))
        ]
        return conventions.compare(*files, **options).transcribers[0]

    return compare


MINOR = [
    ("so w[ent]- went home", "so went home"),
    ("so w[ent]- went home", "so we[nt]- th[e]- went went home"),
    ("[noise] yes [laughter-it] was", "yes it was [laughter]"),
    ("uh well um-hum", "um well uh-huh"),
    ("it's late i can't", "it is late i can not"),
    ("we're gonna go", "we are going to go"),
    ("the TV and CDs at AT&T", "the T V and C D's at A T and T"),
    ("part-time everyday alright okay", "part time every day all right OK"),
    ("Texas them_1 [splace/space]", "texas them space"),
]


@pytest.mark.parametrize(("one", "other"), MINOR)
def test_minor_differences_are_no_errors_either_way(compared, one, other):
    for texts in (one, other), (other, one):
        assert compared(*(isip((5, text)) for text in texts)).disagreements == []


@pytest.mark.parametrize(
    ("reference", "other", "found"),
    [
        ("we're here", "were here", ("WE'RE", "WERE")),
        ("its own", "it's own", ("ITS", "IT'S")),
        ("i'll go", "ill go", ("I'LL", "ILL")),
        ("yes uh-huh", "yes huh-uh", ("UH-HUH", "HUH-UH")),
        ("so uh yes", "so yes", ("UH", "")),
        ("the the end", "the end", ("THE", "")),
        ("so w[ent]- home", "so back home", ("", "BACK")),
        ("it's here", "it was here", ("IT'S", "IT WAS")),
    ],
)
def test_significant_differences_are_listed(compared, reference, other, found):
    [disagreement] = compared(isip((5, reference)), isip((5, other))).disagreements
    assert (disagreement.reference, disagreement.other) == found


def test_other_segments_change_no_word_count_and_score_as_boundaries(compared):
    reference = isip((2, "one two"), (4, "three four"), (7, "[silence]"), (9, "five six"))
    other = isip((2.2, "one"), (4.21, "two three for"), (6.9, "[silence]"), (8, "five"), (9, "six"))
    result = compared(reference, other)
    [found] = result.disagreements
    assert (result.score.total.words, result.score.total.errors) == (6, 1)
    assert (found.start, found.end, found.utterance) == (2_000_000, 4_000_000, "sw1001A-ms98-a-0002")
    assert Path(found.other_place).match("new/sw1001A-ms98-a-trans.text:2")
    assert (result.boundaries.reference, result.boundaries.matched) == (3, 2)
    assert [each.time for each in result.boundaries.extra] == [4_210_000, 8_000_000]
    assert compared(reference, other, tolerance=0.25).boundaries.matched == 3


def test_words_added_in_a_pause_keep_their_own_time(compared):
    reference = isip((2, "one"), (20, "[silence]"), (22, "two"))
    other = isip((2, "one"), (9, "[silence]"), (11, "yes"), (20, "[silence]"), (22, "two"))
    [found] = compared(reference, other).disagreements
    assert (found.other, found.start, found.end) == ("YES", 9_000_000, 11_000_000)


def test_word_times_place_a_disagreement(compared, write):
    tokens = ["[silence]", "part-time", "[noise]", "it's", "work", "[silence]"]
    write(
        "ref/sw1001A-ms98-a-word.text",
        "".join(f"sw1001A-ms98-a-0001 {n} {n + 1} {token}\n" for n, token in enumerate(tokens)),
    )
    [found] = compared(
        isip((6, "part-time [noise] it's work")), isip((6, "part time it is word"))
    ).disagreements
    assert (found.start, found.end) == (4_000_000, 5_000_000)


def test_swapped_sides_are_noticed_and_compared_crosswise(cli, write):
    texts = {"A": "do you keep a garden at home", "B": "yes we grow beans and corn"}
    for side, text in texts.items():
        write(f"ref/sw1001{side}-ms98-a-trans.text", isip((5, text), side=f"sw1001{side}"))
    other = write("sw1001.txt", "B:  Do you keep a garden at home?\nA:  Yes, we grow peas and corn.\n")
    run = cli("compare", "ref", other, "--output-format", "json")
    [system] = json.loads(run.stdout)["systems"]
    assert (system["swapped"], system["total"]["words"], system["total"]["substitutions"]) == (
        ["sw1001"],
        13,
        1,
    )
    assert system["boundaries"] == {"reference": 0, "matched": 0, "extra": 0}
    assert "swapped" in run.stderr


TURNS = [
    "good morning and welcome to the call for the third quarter of this long year",
    "thank you so much we sold more tires than ever before in the northern markets",
    "could you say a little more about what the snow did to those sales in december",
]


@pytest.mark.parametrize("labels", [["x", "x", "x"], ["x", "y", "x"]])
def test_speech_under_other_speakers_is_compared_as_a_whole(write, labels):
    def table(name, labels):
        rows = (f"{who},{5 * n},{5 * n + 4},{TURNS[n]}\n" for n, who in enumerate(labels))
        return write(f"{name}/call.csv", "speaker,start,end,text\n" + "".join(rows))

    reference = table("ref", ["ann", "ben", "cy"])
    result = conventions.compare(reference, table("new", labels))
    total = result.transcribers[0].score.total
    assert (total.words, total.errors) == (46, 0)
    assert "compared as a whole" in result.warnings[0]

    one_speaker = conventions.compare(reference, table("new", ["ann"]))
    assert one_speaker.transcribers[0].score.total.words == 15
    assert "not compared" in one_speaker.warnings[0]


def test_one_long_difference_does_not_widen_the_others(cli, write):
    reference = write("ref/sw1001A-ms98-a-trans.text", isip((5, "we grow beans"), (9, "and so do they")))
    longer = isip((5, "we grow peas"), (9, "and so do they" + " no" * 200))
    other = write("new/sw1001A-ms98-a-trans.text", longer)
    (line,) = [each for each in cli("compare", reference, other).stdout.splitlines() if "[BEANS" in each]
    assert len(line) < 100 + len(str(other))


def test_utterances_with_ids_pair_by_id(write):
    files = write("ref.trn", "a b (s-1)\nit's d (s-2)\n"), write("new.trn", "it is d (s-2)\na x (s-1)\n")
    assert [each.other for each in conventions.compare(*files).transcribers[0].disagreements] == ["X"]


def test_an_utterance_that_a_transcriber_skipped_is_an_error(write):
    files = write("ref.trn", "a b (s-1)\nc d (s-2)\ne (t-1)\n"), write("new.trn", "a b (s-1)\n")
    result = conventions.compare(*files)
    assert [each.reference for each in result.transcribers[0].disagreements] == ["C D"]
    assert result.warnings == ["not compared, since new.trn lacks the reference's t"]


def test_a_side_with_no_counterpart_is_named(side, write):
    references = [side("yes"), side("no", name="sw1001B"), side("so", name="sw1002A")]
    result = conventions.compare(references, write("new/sw1001A-ms98-a-trans.text", isip((3, "yes"))))
    assert result.transcribers[0].score.total.words == 1
    assert "sw1001B, sw1002A" in result.warnings[0]


@pytest.mark.parametrize(("name", "text"), [("sw1002A", "do you garden"), ("sw1001B", "yes we do")])
def test_another_call_or_speaker_is_an_error(side, name, text):
    with pytest.raises(ContentError, match="none of the reference's sides"):
        conventions.compare(side("do you garden"), side(text, name=name))


def test_the_treebank_calls_against_isips(data):
    treebank = data / "samples/ldc-treebank"
    calls = [
        data / "switchboard" / path.stem[2:4] / path.stem[2:] for path in sorted(treebank.glob("sw*.txt"))
    ]
    [result] = conventions.compare(calls, treebank).transcribers
    assert len(result.score.speakers) == 58
    assert 0.028 < result.score.total.wer < 0.05
    assert result.swapped == ["sw2064"]
