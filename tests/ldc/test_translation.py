import pytest

from conventions.checking.checker import Checker
from conventions.converting.translating import translate
from conventions.settings.workspace import Workspace
from conventions.support.errors import ConfigError

ISIP = Workspace({"convention": "isip"})


def to_isip(transcript):
    return translate(transcript, ISIP.convention_in(), ISIP.registry)


@pytest.mark.parametrize(
    ("ldc", "isip", "queries"),
    [
        ("Well, I'm from Texas. It's hot.", "well i'm from Texas it's hot", []),
        ("I, I, I-, I think so.", "i i i- i think so", []),
        ("I-, it is. Th-, that is.", "i- it is th- that is", ["partial words"] * 2),
        ("A man of twenty-eight, alright.", "a man of twenty eight all right", []),
        ("The F B I has two T V -s, O K?", "the FBI has two TVs okay", []),
        ("He is a T I -er at A T and T.", "he is a TIer at AT&T", []),
        ("The F.B.I. and the T. V. man came.", "the FBI and the TV man came", []),
        ("It is spelled T I R E L L Y.", "it is spelled T I R E L L Y", ["letter sequences"]),
        ("A T V broke.", "a TV broke", ["letter sequences"]),
        ("We took I thirty-five.", "we took I thirty five", ["capitals"]),
        ("We saw GONE WITH THE WIND.", "we saw Gone with the Wind", ["titles"]),
        ("We like I LOVE LUCY.", "we like I Love Lucy", ["titles"]),
        ("Bill came. We like Bill.", "Bill came we like Bill", []),
        ("Bills came. We hate bills.", "bills came we hate bills", []),
        ("Bill came.", "bill came", ["capitals"]),
        ("Oh, ask Dr. Price, the price is fair.", "oh ask Dr Price the price is fair", ["breaches"]),
        ("My fianc3e came.", "my fiancé came", ["accents"]),
        ("[cough] [barking] So [laughter] [/barking]", "[vocalized-noise] [noise] so [laughter]", []),
        ("[zzz] So.", "[noise] so", ["unknown sounds"]),
        (
            "We ((took up)) (( )).",
            "we took up [vocalized-noise]",
            ["doubtful words", "unintelligible stretches"],
        ),
        ("We {oops left.", "we {oops left", ["untranslated tokens"]),
        ("{very faint}", "", ["empty utterances"]),
        ("We recieved it.", "we recieved it", ["breaches"]),
    ],
)
def test_the_text_and_what_a_person_must_look_at(call, ldc, isip, queries):
    document, losses = to_isip(call(ldc))
    assert [utterance.text for utterance in document] == [isip]
    assert [loss.kind for loss in losses if loss.review] == queries


def test_what_has_no_place_is_listed_where_it_stood(call):
    _, losses = to_isip(call("Yes|# so {faint} # [static] --"))
    assert [(loss.kind, loss.where) for loss in losses] == [
        ("overlap marks", "call.txt:3:5"),
        ("comments", "call.txt:3:10"),
        ("overlap marks", "call.txt:3:18"),
        ("names of sounds", "call.txt:3:20"),
        ("continuation marks", "call.txt:3:29"),
    ]


def test_a_pair_with_no_translator_is_refused_with_those_there_are(call):
    with pytest.raises(ConfigError, match="ldc to isip, treebank to isip"):
        translate(ISIP.open_text("so"), call("So.").convention, ISIP.registry)


def test_the_real_calls_pass_isips_checks_but_for_what_was_reported(real_calls):
    source, checker = Workspace({}), Checker(ISIP)
    for path in real_calls:
        document, losses = to_isip(source.open(path))
        utterances = [utterance for utterance in document if utterance.text]
        reported = {(loss.utterance.id, loss.message) for loss in losses if loss.review}
        for finding in checker.check(ISIP.open_text("\n".join(each.text for each in utterances))):
            said = " ".join(message for id, message in reported if id == utterances[finding.line - 1].id)
            assert f"`{finding.text}`" in said or finding.message in said or f"`{finding.text} " in said
