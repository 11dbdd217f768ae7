import json
import os
import re
from pathlib import Path

import pytest

from conventions import ConfigError, ReadError, audit_testset


@pytest.fixture
def file(tmp_path):
    def write(name, text):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return write


@pytest.fixture
def darpa(file):
    """Cuts a passage from DARPA's February 1989 benchmark note, as it was typed."""
    path = Path(os.environ.get("CONVENTIONS_TEST_SOURCES", ""), "darpa-benchmark-1989.txt")
    if not path.exists():
        pytest.skip("CONVENTIONS_TEST_SOURCES does not name the folder with darpa-benchmark-1989.txt")
    text = path.read_text(encoding="utf-8")

    def passage(opening, closing=")"):
        start = text.index(opening)
        end = text.index(closing, start + len(opening)) + len(closing)
        return file(re.sub(r"\W", "", opening) + ".txt", text[start:end])

    return passage


def test_the_darpa_appendix_is_reproduced(darpa, cli):
    tdit, tdid = darpa("[The set of 80 tdit"), darpa("[The set of 40 tdid")
    of_1987, of_1988 = darpa("[OLD SPEAKER-INDEPENDENT"), darpa("June '88 test speaker list")

    def audit(train, *test):
        result = cli("testset", "audit", "--train", train, "--test", *test, "--output-format", "json")
        found = json.loads(result.stdout)
        assert result.returncode == bool(found["overlap"])
        return found

    def listed(opening):
        return re.findall(r"[a-z]{3}\d\d", darpa(opening, ") ").read_text().rpartition("(")[2])

    assert audit(tdit, of_1987)["overlap"] == []
    first, second = audit(tdit, of_1987, of_1988), audit(tdid, of_1987, of_1988)
    assert (first["train"]["speakers"], second["train"]["speakers"], first["test"]["speakers"]) == (
        80,
        40,
        27,
    )
    assert first["overlap"] == listed("2. [8] June")
    assert second["overlap_by_file"][str(of_1988)] == listed("3. [3] June")
    assert [len(first["overlap"]), *map(len, second["overlap_by_file"].values())] == [8, 15, 3]
    assert first["clean_speakers"] == listed("1. 72 \ntdit")
    assert second["clean_speakers"] == listed("TESTS IN '87]")
    assert (len(first["clean_speakers"]), len(second["clean_speakers"])) == (72, 22)


@pytest.mark.parametrize(
    ("opening", "closing", "count"),
    [("1. tdit - SD", "das12", 12), ("Additional 37 (tdid)", ")", 37), ('"Standard Condition": 72', ")", 72)],
)
def test_the_other_darpa_lists_are_read(darpa, opening, closing, count):
    assert audit_testset(None, darpa(opening, closing)).test.speakers == count


@pytest.mark.parametrize(
    "text",
    [
        "ab01\ncd02\nef03\n",
        "\ufeffab01 cd02\r\nef03",
        "ab01, cd02, and ef03.",
        "Test set 2\n\n1. ab01\n2. cd02  # joined in 1988\n3) ef03\n",
        "June '88 list: 3 speakers: 2 [from] one set, 1 [from] another (ab01 cd02\nef03)",
        "men: ab01 cd02\nwomen (1 of 40):\n- ef03\n",
        '["ab01", "cd02", "ef03"]',
        "speaker\nab01\ncd02\nef03\n",
        "ab01 m\ncd02 (female)\nef03: f\n",
        "ab01 cd02\nef03 (left after the 2nd session)\n",
        "Speaker ID\tAge\nab01\t30\ncd02\t41\nef03\t52\n",
    ],
)
@pytest.mark.parametrize("name", ["list.txt", "list.csv", "list"])
def test_a_list_is_read_as_people_type_it(file, name, text):
    assert audit_testset(file(name, text), file("other.txt", "zz99")).clean_speakers == [
        "ab01",
        "cd02",
        "ef03",
    ]


@pytest.mark.parametrize(
    ("text", "speakers"),
    [
        ("JAS\nDSP\n", ["DSP", "JAS"]),
        ("E\nF\nM", ["E", "F", "M"]),
        ("1001 1002\n1003", ["1001", "1002", "1003"]),
    ],
)
def test_names_need_not_mix_letters_and_digits(file, text, speakers):
    assert audit_testset(file("a.txt", text), file("b.txt", "zz99")).clean_speakers == speakers


def test_words_that_may_be_prose_never_pass_unread(file):
    train, test = file("a.txt", "abc def ghi\n"), file("b.txt", "def xyz\n")
    with pytest.raises(ReadError, match="--format speakers"):
        audit_testset(train, test)
    assert audit_testset(train, test, format="speakers").overlap == ["def"]


@pytest.mark.parametrize(("listed", "utterance"), [("spk_01", "spk_01_u1"), ("sw2001", "sw2001A-0001")])
def test_a_list_that_names_speakers_another_way_is_no_pass(file, listed, utterance):
    train, test = file("a.txt", listed), file("b.trn", f"hello ({utterance})")
    with pytest.raises(ConfigError, match="--utterance-table"):
        audit_testset(train, test)
    table = file("who.csv", f"id,speaker\n{utterance},{listed}\n")
    assert audit_testset(train, test, utterance_table=table).overlap == [listed]


def test_a_table_with_no_headings_is_not_taken_for_a_list(file):
    with pytest.raises(ReadError, match="no column is headed `speaker`"):
        audit_testset(None, file("a.csv", "ab01,30,north\ncd02,41,south\n"))


def test_an_empty_set_is_no_pass(file):
    with pytest.raises(ReadError, match="no speaker"):
        audit_testset(file("a.txt", "ab01"), file("b.txt", "\n"))


def test_case_padding_and_punctuation_hide_no_overlap(file):
    audit = audit_testset(file("a.txt", "AB01 007 sw02001-A s1"), file("b.txt", "ab01\n7\nsw2001A\ns10"))
    assert audit.overlap == ["7", "ab01", "sw2001A"]
    assert audit.clean_speakers == ["s1"]


def test_one_person_under_two_labels_overlaps(file, side):
    table = file("who.csv", "speaker,person,sex\nsw1001A,c7,F\nsw1002B,c7,F\n")
    audit = audit_testset(side("hi"), side("hello", name="sw1002B"), speaker_table=table)
    assert audit.overlap == ["c7"]
    assert audit.balance.groups == {"gender": {"female": 1}}


def test_sentences_are_compared_without_markup_and_across_formats(file, side):
    train = side("[noise] we went [laughter-camping] last fall", "oh yeah")
    test = file("test.trn", "WE WENT CAMPING LAST FALL (s2-1)\nOH YEAH (s2-2)\n")
    audit = audit_testset(train, test)
    assert audit.shared_sentences == [("WE WENT CAMPING LAST FALL", ["sw1001A-ms98-a-0001"], ["s2-1"])]
    assert audit.failures == ["shared_sentences"]
    assert audit_testset(train, test, allow=["sentences"]).failures == []
    assert len(audit_testset(train, test, min_words=1).shared_sentences) == 2


def test_kaldi_files_are_lists(file):
    audit = audit_testset(file("a/utt2spk", "u1 s1\nu2 s1\nu3 s2\n"), file("b/spk2gender", "s2 f\ns3 m\n"))
    assert (audit.train, audit.overlap) == ((1, 2, 3), ["s2"])
    assert audit.balance.groups == {"gender": {"female": 1, "male": 1}}


def test_counts_and_repeated_ids(file):
    test = file("test.trn", "a (s1-1)\nb (s1-1)\nc (s2-1)\n")
    audit = audit_testset(None, test, expect_speakers=2, expect_utterances=4, expect_each=2)
    assert audit.miscounts == [("utterances", None, 4, 3), ("utterances", "s2", 2, 1)]
    assert (audit.repeated_ids, audit.failures) == (["s1-1"], ["repeated_ids", "miscounts"])


def test_missing_audio_of_recordings_and_of_utterances(file, side):
    audio = file("audio/sw01001.sph", "x").parent
    file("audio/s1-1.wav", "x")
    test = [side("hi"), side("hi", name="sw1002A"), file("read.trn", "a (s1-1)\nb (s1-2)\n")]
    assert audit_testset(None, test, audio=audio).missing_audio == ["sw1002", "s1-2"]


def test_balance_of_unknown_words_and_columns(file):
    test = file("test.trn", "the ferry th- (s1-1)\nthe boat (s1-2)\nthe the (s2-1)\n")
    table = file("ppl.csv", "id;PPL;snr\ns1-1;10,5;1\ns1-2;20,5;3\ns2-1;30;5\n")
    audit = audit_testset(
        None, test, lexicon=file("w.txt", "the\nboat\n"), utterance_table=table, balance=["snr"]
    )
    assert audit.out_of_vocabulary == (1 / 6, 6, {"FERRY": 1})
    figures = {"utterances": 2, "words": 5, "oov": 1, "oov_rate": 0.25, "perplexity": 15.5, "snr": 2}
    assert audit.balance.speakers["s1"] == figures
    assert audit.balance.spreads["perplexity"] == (22.75, 7.25, 15.5, 30)


def test_a_table_of_utterances_is_a_set(file):
    test = file("test.tsv", "client_id\tpath\tsentence\tgender\nc1\ta.mp3\tWe went camping, then.\tmale\n")
    audit = audit_testset(file("train.trn", "we went camping then (c1-1)\n"), test)
    assert (audit.overlap, len(audit.shared_sentences)) == (["c1"], 1)
    assert audit.balance.groups == {"gender": {"male": 1}}


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        ("speaker,gender\ns1,m\nS1,f\n", {}, "both `male` and `female`"),
        ("speaker,age\ns1,old\n", {"balance": ["age"]}, "t.csv:2: `old` under `age` is not a number"),
        ("speaker,gender\ns1,m\n", {"group": ["dialect"]}, "no table gives a `dialect`"),
        ("speaker,gender\n,m\n", {}, "t.csv:2: the empty cell"),
        ("speaker,gender\ns1,m\n", {"expect_each": 3}, "lists only speakers"),
    ],
)
def test_what_cannot_be_checked_is_an_error(file, table, options, message):
    with pytest.raises((ReadError, ConfigError), match=message):
        audit_testset(None, file("test.txt", "s1"), speaker_table=file("t.csv", table), **options)


def test_names_cannot_act_on_the_terminal(file, cli):
    listed = file("a.txt", "s1\x1bc2 s3")
    result = cli("testset", "audit", "--train", listed, "--test", listed)
    assert result.returncode == 1
    assert "s1<U+001B>c2" in result.stdout


def test_a_prefix_such_as_train_is_not_taken_for_a_speaker(cli, tmp_path):
    for name in "train", "test":
        (tmp_path / f"{name}.trn").write_text(f"good day ({name}-0001)\n")
    result = cli("testset", "audit", "--train", "train.trn", "--test", "test.trn")
    assert result.returncode == 2
    assert "does not say who speaks" in result.stderr


def test_a_name_taken_for_a_heading_hides_no_overlap(file):
    train = file("a.txt", "f01 f02 f03 f04\nf05, alice, bob\n")
    with pytest.raises(ReadError, match="`alice` looks like part of a heading"):
        audit_testset(train, file("b.txt", "alice\ncarol\n"))
    assert audit_testset(train, file("b.txt", "dave\ncarol\n")).overlap == []


def test_a_speaker_whose_person_is_unknown_hides_no_overlap(file, side):
    train, test = side("hi"), side("hello", name="sw1002B")
    with pytest.raises(ConfigError, match="lacks 1 speaker, such as `sw1002B`"):
        audit_testset(train, test, speaker_table=file("who.csv", "speaker,person\nsw1001A,c7\n"))
    table = file("who.csv", "speaker,person\nsw1001A,c7\nsw1002B,\n")
    assert audit_testset(train, test, speaker_table=table).overlap == []
    assert audit_testset(train, file("b.txt", "c7\n"), speaker_table=table).overlap == ["c7"]
    with pytest.raises(ConfigError, match="one set says that `sw1001A` is `c7`"):
        audit_testset(table, train)


def test_sets_with_nothing_to_compare_do_not_pass(file):
    train = file("lm.txt", "we went camping last fall\nand it rained all week\n")
    with pytest.raises(ConfigError, match="cannot be compared"):
        audit_testset(train, file("b.txt", "f01 f02\n"), allow=["speakers"])


def test_scoring_notation_hides_no_shared_sentence(file):
    train = file("a.trn", "uh we saw a cat (s1-1)\n")
    test = file("b.trn", "(uh) we saw { a / the } cat (s2-1)\nIGNORE_TIME_SEGMENT_IN_SCORING (s2-2)\n")
    audit = audit_testset(train, test)
    assert ([each.text for each in audit.shared_sentences], audit.test.utterances) == (["UH WE SAW A CAT"], 1)
