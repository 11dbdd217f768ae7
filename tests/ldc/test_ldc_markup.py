import re
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from conventions.checking.fixer import fix
from conventions.converting.translating import translate
from conventions.extension.registry import installed
from conventions.model.forms import Kind
from conventions.normalizing.normalizer import Normalizer
from conventions.normalizing.style import Style
from conventions.settings.workspace import Workspace

MARKS = "{ } (( )) ( ) [ ] [/ < > << >> # @ @@ - -- -, ... . , ? ; ' \" ’ + / 3 é \xa0 \x07 \n"
WORDS = "I A T V. TV FBI -er -'s th we We gonna Er twenty two one-hundred fianc3e Dr. HOME there'll"
TAGS = ["[noise]", "[/noise]", "[Cough]", "<noise>", "{a b}", "(( ))", "((a b))"]
PIECES = MARKS.split(" ") + WORDS.split() + TAGS
TEXTS = st.lists(st.tuples(st.sampled_from(PIECES), st.sampled_from([" ", " ", ""])), max_size=10).map(
    lambda pieces: "".join(map("".join, pieces))
)
CONVENTIONS = st.sampled_from(["ldc", "treebank"])


@pytest.mark.parametrize(
    ("convention", "text", "words"),
    [
        ("ldc", "Well, th-, that's it.", "WELL TH- THAT'S IT"),
        ("ldc", "A T I -er, the U S -'s C E O -s' votes.", "A T IER THE U S'S C E OS' VOTES"),
        ("ldc", "My fianc3e's 3eclair, se3nor.", "MY FIANCÉ'S ÉCLAIR SEÑOR"),
        ("ldc", "I did ((take up)) {very\nfaint} the (( )) violin.", "I DID TAKE UP THE VIOLIN"),
        ("ldc", "[music] # Yes, # {a} so {b} -- [/music]", "YES SO"),
        ("ldc", "The F.B.I. and so--on ...", "THE F B I AND SO ON"),
        ("treebank", "<Laughter>. [ I, + I ] - {C and } <<very faint>>, so -/", "I I AND SO"),
    ],
)
def test_normalizing_leaves_only_words(checkers, convention, text, words):
    assert Normalizer(Style("snor"), checkers[convention].workspace.convention_in()).text(text) == words


@pytest.mark.parametrize("word", ["3rd", "MP3s", "3D", "W3C", "3am"])
def test_a_three_that_is_a_number_is_no_accent(checkers, word):
    assert checkers["ldc"].workspace.convention_in().forms[word].spoken == word


@pytest.mark.parametrize("text", ["so ((take up", "so {very faint", "so [laughter we left]"])
def test_normalize_refuses_markup_that_might_hide_words(cli, text):
    result = cli("normalize", "-", "--format", "turns", stdin=f"A:  {text}\n")
    assert result.returncode == 1 and "stdin:1:8" in result.stderr


def test_the_real_calls_normalize_to_their_words_and_nothing_else(cli, real_calls):
    result = cli("normalize", *real_calls, "--to", "text")
    assert result.returncode == 0
    words = [word for line in result.stdout.splitlines() for word in line.split()[1:]]
    typed = re.sub(r"<<.*?>>|<\w+>|[AB]\.\d+:|\{C", "", "".join(path.read_text() for path in real_calls))
    typed = re.sub(r"(?<=\b[A-Z]) -(?=[a-z'])", "", typed).replace("Dr.", "Doctor")
    assert words == re.findall(r"[A-Z'][A-Z'-]*", typed.upper())


@cache
def grammar_of(convention):
    return installed().markups.get(convention)()


@given(CONVENTIONS, TEXTS | st.text())
def test_any_text_splits_whole_and_parses_or_is_reported(checkers, convention, text):
    forms = checkers[convention].workspace.convention_in().forms
    tokens = forms.split(text)
    assert "".join("".join(tokens).split()) == "".join(text.split())
    assert tokens == grammar_of(convention).terminal("TOKEN").findall(text)
    assert all(form.problem for form in forms.of(tokens) if form.kind is Kind.MALFORMED)


@settings(max_examples=150)
@given(CONVENTIONS, st.lists(TEXTS, min_size=1, max_size=3))
def test_fixes_settle_and_safe_ones_add_no_error(call, checkers, convention, turns):
    checker, transcript = checkers[convention], call("|".join(turns), convention)
    fix(transcript, checker, unsafe=True)
    assert _errors(fix(transcript, checker).remaining.new) <= _errors(checker.check(transcript))


def _errors(findings):
    # `unknown-word` keeps quiet while another rule has the token, so a fix uncovers it rather than adds it.
    return {finding.rule for finding in findings if finding.severity == "error"} - {"unknown-word"}


ISIP = Workspace({"convention": "isip"})


@given(CONVENTIONS, TEXTS)
def test_translation_keeps_the_letters_or_says_that_it_did_not(call, convention, text):
    transcript = call(text, convention)
    document, losses = translate(transcript, ISIP.convention_in(), ISIP.registry)
    assert all(loss.where.startswith("call.txt:") for loss in losses)
    if not any(loss.review for loss in losses) and "Er" not in text:
        assert _letters(document) == _letters(transcript.document)


def _letters(document):
    forms = [part for utterance in document for form in utterance.forms for part in form.parts or [form]]
    return re.sub(r"\W", "", "".join(form.spoken for form in forms)).lower()


def test_a_long_word_of_accents_that_goes_wrong_is_refused_without_backtracking(checkers):
    assert checkers["ldc"].workspace.convention_in().forms["e3e" * 600 + "_"].kind is Kind.MALFORMED
