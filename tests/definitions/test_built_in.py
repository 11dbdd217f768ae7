"""The conventions that are written as data, and their markup under `written`."""

import pytest

import conventions
from conventions import ContentError, normalize_text
from tests.definitions.test_declared import found

SOUND = [
    ("coraal", "[So we] (pause 0.28) l- le[ft.] <laugh>", "SO WE L- LEFT"),
    ("coraal", "/RD-NAME-2/ told 'em /Oh man/. /??/ /unintelligible/", "TOLD 'EM OH MAN"),
    ("coraal", "(while eating) <imitates a car> 1/2 /Southe-/", "ONE HALF SOUTHE-"),
    ("jefferson", "we::nt= (0.5) ye(h)s .hhh ↑no wor- (.) ((door slams))", "WENT YES NO WOR-"),
    ("jefferson", ">so fast< <slow> >>very<< °qu[iet°] £ha£ (maybe)", "SO FAST SLOW VERY QUIET HA MAYBE"),
    ("jefferson", "bo:x si::x x-ray x[xx] ( ) (xx) po' abili~ @nome", "BOX SIX X-RAY PO' ABILI-"),
    (
        "jefferson",
        "(so/though) [(we:: (.) go / he goes/ego)], (24/7)",
        "{ SO / THOUGH } { WE GO / HE GOES / EGO } TWENTY FOUR SEVEN",
    ),
    ("gat", "(solche/welche) ((tür/tor knallt)) (und)/(oder)", "{ SOLCHE / WELCHE } UND ODER"),
    ("chat", "&-uh &+fr <<a red> [/] a red> [//] ball &=laughs (.) (1:05.2) +...", "UH FR- A RED A RED BALL"),
    (
        "chat",
        "gonna [: going to] (be)cause 0is doggie@c ice+cream ba:ked xxx .",
        "GONNA BECAUSE DOGGIE ICE CREAM BAKED",
    ),
    ("chat", "+< ⌈ so ⌉ ∆fast∆ ↫b-b↫boy goed [* m:+ed] &*MOT:yeah [+ exc] 0 .", "SO FAST BOY GOED"),
    ("fisher", "[laughter] (( maybe not )) (( )) t._v. m._t._v.'s ~cnn th-", "MAYBE NOT TV MTV'S CNN TH-"),
    ("chat", "⌈2we wen⌉2t ⌊3 home ⌋3 ∙hhh yeἩs &+s:o &*INV:&=nods un# do", "WE WENT HOME YES SO- UN DO"),
    ("chat", "&{l=@ we \x02\x01we\x02\x02nt &}l=@ &{n=BANG} ⌈home Ἡ μέρα", "WE WENT HOME Ἡ ΜΈΡΑ"),
    ("jefferson", "so,h .hhHH ∙hh pt.hh .tch (h)oh w#el#l <<p>we went> <<home>>", "SO OH WELL WE WENT HOME"),
    (
        "gat",
        "<<lachend>na ˇja> °hh (-) und_äh ge´MACHT h° !SO! wo<<p>hin> (--)",
        "NA JA UND ÄH GEMACHT SO WOHIN",
    ),
    ("callhome", "{lipsmack} %um &Ann [[very softly]] ((saw)) (( )) +it+ -- [static]", "UM ANN SAW IT"),
    (
        "callhome",
        "<German ja > //come here// **flurble** #so# AT&T th- [/static]",
        "JA COME HERE FLURBLE SO AT&T TH-",
    ),
    ("fisher", "[mn] <german (( ja )) > [[skip]] [pause] i'm", "JA I'M"),
]


@pytest.mark.parametrize(("convention", "text", "words"), SOUND)
def test_sound_markup_leaves_the_words(convention, text, words):
    assert normalize_text(text, convention=convention) == words
    assert found(text, convention) == []


SLIPS = {
    "coraal": [
        *(
            "(puase 0.28)",
            "(pause 0,28)",
            "(pause 0.28",
            "pause 0.28)",
            "[pause 0.28]",
            "(pause)",
            "(laughing",
        ),
        *("/RD-NAME-2", "RD-NAME-2/", "/RD-NAME/", "/rd-name-2/", "/RD-NAEM-2/", "/unintelligble/"),
        *("<laugh", "<lauhg>", "<Laugh>", "(laugh)", "[", "/"),
    ],
    "jefferson": ["(.", "(,)", "°", ">", "]"],
    "chat": ["[foo]", "& =laughs", "&=", "xx", "<", "⌉", "<xxx>", "xxxxxx", "x⌈xxx⌉"],
    "fisher": ["((", "[music]", "( )"],
}


@pytest.mark.parametrize(("convention", "slip"), [(name, slip) for name in SLIPS for slip in SLIPS[name]])
def test_a_slip_is_found_and_makes_no_words(convention, slip):
    assert found(f"so {slip} then", convention)
    assert normalize_text(f"so {slip} then", convention=convention) == "SO THEN"


@pytest.mark.parametrize("text", ["go(t/d)", "(s/h)e"])
def test_two_hearings_of_part_of_a_word_are_refused(text):
    with pytest.raises(ContentError, match="is not a well-formed"):
        normalize_text(text, convention="jefferson")


def test_either_hearing_is_right_and_both_are_converted_as_typed(cli, tmp_path):
    assert conventions.wer("we (so/though) did", "we though did", convention="jefferson") == 0
    (tmp_path / "a.trn").write_text("we (so/though) did (a-1)\n")
    assert "(so/though)" in cli("convert", "a.trn", "--convention", "jefferson", "--to", "table").stdout


def test_a_stretch_of_quiet_talk_may_run_on_into_the_next_line_only():
    assert found("°so we\nwent home°", "jefferson") == []
    assert found("°so we\nwent\nhome°", "jefferson") == [("unbalanced-tag", "°")] * 2
    assert len(found("[so we\nwent home]", "jefferson")) == 2


def test_overlaps_need_no_end_in_a_file_that_mostly_marks_none():
    open_ended, closed = "so [we went\n", "so [we] went\n"
    assert found(open_ended * 3 + closed * 2, "jefferson") == []
    assert found(open_ended * 3 + closed * 3, "jefferson") == [("unbalanced-tag", "[")] * 3
    assert found(open_ended * 3 + "so we] went", "jefferson") == [("unbalanced-tag", "]")]


STRANGERS = {
    "--convention gat": ["<<p>so>", "(--)", "°hh"],
    "--convention callhome": ["[[very softly]]", "&Ann"],
    "--convention jefferson": [
        *("we::nt", "ba:ked", "=", "yes=", "=yes", "yes=but", "°", "°soft°", "(1.5)", "(.)", "co~", ">fast<"),
        *(".hhh", "ye(h)s", "↑no"),
    ],
    "--convention coraal": ["/RD-NAME-2/", "[/RD-SCHOOL-3/].", "/unintelligible/", "/??/"],
    "--convention chat": [
        "&=laughs",
        "&-uh",
        "&+fr",
        "[/]",
        "[: going to]",
        "+...",
        "(be)cause",
        "b@l",
        "xxx",
    ],
    "--convention fisher": ["t._v.", "[[skip]]", "+probably"],
    "declare": ["@reject@", "%noise%", "and(2)", "(F えー)", "g--", "goi--"],
    "spreadsheet": ["#NAME?", "#REF!", "Err:509"],
}


@pytest.mark.parametrize(("advice", "text"), [(each, text) for each in STRANGERS for text in STRANGERS[each]])
def test_other_markup_never_becomes_words_under_written(advice, text):
    with pytest.raises(ContentError, match=advice):
        normalize_text(f"so {text} then", convention="written")
    assert advice in conventions.check_text(f"so {text} then", convention="written")[0].message


def test_a_timed_pause_under_written_is_silence_that_names_its_convention():
    (finding,) = conventions.check_text("(pause 0.28)", convention="written")
    assert "--convention coraal" in finding.message


@pytest.mark.parametrize(
    "text",
    [
        *("2 + 2 = 4", "x = y", "E=mc2", "20 ° C", "20°C", "n° 5", "at 10:30", "note: this", "~50", "R&B"),
        *("me@example.com", "I was going-- no", "I-- I", "that--and", "(I think)", "word(s)", "네~", "#tag"),
    ],
)
def test_ordinary_text_is_no_other_markup(text):
    assert found(text, "written") == []


def test_a_project_can_accept_such_a_token_as_a_word(tmp_path):
    (config := tmp_path / "conventions.toml").write_text('convention = "written"\nwords = ["=", "xxx"]')
    assert normalize_text("speed = xxx.", config=config) == "SPEED = XXX"


def test_a_recogniser_is_warned_of_only_for_markup_that_is_beyond_doubt(cli, tmp_path):
    (tmp_path / "ref.trn").write_text("so g we (a-1)\n")
    (tmp_path / "plain.trn").write_text("so~ g-- we (a-1)\n")
    (tmp_path / "marked.trn").write_text("so::: g we (a-1)\n")
    assert cli("score", "ref.trn", "plain.trn").stderr == ""
    assert "--convention jefferson" in cli("score", "ref.trn", "marked.trn").stderr
