"""Each kind of markup that a convention file can declare."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import conventions
from conventions import ConfigError, ContentError, normalize_text
from conventions.api import Kind
from tests.definitions.test_declared import convention, found  # noqa: F401

FIELD = """
[tags]
redactions = ["[NAME]"]
notes = ["(sic)"]
inside-words = [":", "^"]
between-words = ["="]
fragment-marks = ["~", "--"]
spans = { fast = [">", "<"], slow = ["<", ">"], quiet = ["°", "°"] }

[tags.patterns]
silences = ["(pause {seconds})"]
events = ["{{{text}}}", "@{name}@"]
redactions = ["#{name:[A-Z]+}{number}"]
inside-words = ["({number})"]
words = ["(F {word})", "(W {said};{word})"]
fragments = ["(D {word})"]
unsaid = ["|{word}|"]
spans.foreign = ["[L={name}]", "[/L]"]

[tags.near-misses]
"(pause {seconds}" = "(pause {seconds})"
"""


@pytest.fixture
def field(convention):  # noqa: F811
    return convention(FIELD)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("so (pause 0.28) we, (pause 1:02,5). left", "SO WE LEFT"),
        ("ask [NAME] or #TOWN2, (sic) please", "ASK OR PLEASE"),
        ("we ba::ked rhi^no at 10:30", "WE BAKED RHINO AT TEN THIRTY"),
        ("yes=but =no= : then", "YES BUT NO THEN"),
        ("co~ ~ing g-- ri~e", "CO- -ING G- RI- E"),
        (">very fast< <slo>w °so°ft", "VERY FAST SLOW SOFT"),
        ("and(2) @reject@ {door slams}", "AND"),
        ("(F えー) (W toof;two) (D th)", "えー TWO TH-"),
        ("|be|cause [L=fr]oui[/L]", "BECAUSE OUI"),
    ],
)
def test_declared_markup_leaves_the_words(field, text, words):
    assert normalize_text(text, convention=field) == words
    assert found(text, field) == []


def test_a_style_can_give_events_and_words_as_they_were_said(field):
    text = "(W toof;two) |be|cause {Door  slams} @reject@"
    assert normalize_text(text, convention=field, style="kaldi") == "toof cause [door-slams] [reject]"


def test_a_tag_holds_its_length_and_a_redaction_is_known(field):
    pause, long_pause, name = conventions.parse("(pause 0.28) (pause 1:02,5) #TOWN2", convention=field)
    assert (pause.kind, pause.length, long_pause.length) == (Kind.SILENCE, 280_000, 62_500_000)
    assert (name.kind, name.redacted) == (Kind.UNINTELLIGIBLE, True)


def test_stats_counts_no_pause_as_speech(field, tmp_path):
    (path := tmp_path / "a.stm").write_text("a 1 b 0 4 so (pause 1.5) we\na 1 b 4 6 °(pause 2)°.\n")
    stats = conventions.stats(path, convention=field)
    assert (stats.speech_hours, stats.silence_hours) == pytest.approx((2.5 / 3600, 3.5 / 3600))


def test_a_near_miss_is_reported_fixed_and_still_read(field):
    assert found("so (pause 0.28 we", field) == [("malformed-markup", "(pause 0.28")]
    assert conventions.fix_text("so (pause 0.28 we", convention=field) == "so (pause 0.28) we"
    assert normalize_text("so (pause 0.28 we", convention=field) == "SO WE"


@pytest.mark.parametrize("slip", ["(puase 0.28)", "(pause 9999999999)", "{slam", "[NAEM]"])
def test_any_other_slip_in_a_pattern_is_refused(field, slip):
    with pytest.raises(ContentError):
        normalize_text(f"so {slip} we", convention=field)


@pytest.mark.parametrize(
    ("text", "column"), [(">a b >c< d", 1), ("a< >b< <c>", 2), ("<a> <b", 5), ("a° °b°", 2), ("°a° °b", 5)]
)
def test_the_mark_that_lost_its_partner_is_the_one_reported(field, text, column):
    findings = conventions.check_text(text, convention=field)
    assert [(each.rule, each.column) for each in findings] == [("unbalanced-tag", column)]


def test_a_numbered_span_may_be_glued_to_its_words(convention):  # noqa: F811
    path = convention('tags.spans = { first = ["[", "]"], second = ["[2", "2]"] }')
    assert normalize_text("[2so we2] [25 or 32]", convention=path) == "SO WE TWENTY FIVE OR THIRTY TWO"


def test_the_name_of_a_tag_whose_word_does_not_fit_is_no_word(convention):  # noqa: F811
    path = convention('tags.patterns.words = ["(A {said};{word})"]')
    assert normalize_text("(A toof;two) (And so)", convention=path) == "TWO AND SO"
    with pytest.raises(ContentError, match=r"`\(A` opens no well-formed"):
        normalize_text("(A toof two)", convention=path)


def test_a_later_file_can_give_an_inherited_mark_another_meaning(convention):  # noqa: F811
    assert found("so [we went", "jefferson") == [("unbalanced-tag", "[")]
    assert found("so [we went", convention('tags.inside-words = ["[", "]"]', "jefferson")) == []


@pytest.mark.parametrize("base", ["written", "nist", "isip", "ldc"])
def test_a_languages_own_letters_stay_in_its_words(convention, base):  # noqa: F811
    path = convention('select = ["malformed-markup"]\ntags.letters = "\':7"', base)
    text = "'o ia ma' ta:ta ta: ka7a 7a, 7 17"
    assert normalize_text(text, convention=path) == "'O IA MA' TA:TA TA: KA7A 7A SEVEN SEVENTEEN"
    assert found(text, path) == []


def test_a_letter_that_looks_like_a_quote_is_left_as_typed(convention):  # noqa: F811
    path, text = convention('tags.letters = "ʼ‘.|"'), "kʼa‘a ˈbeɪ.kɪŋ |a"
    assert [form.intended for form in conventions.parse(text, convention=path)] == text.split()
    assert found(text, path) == []


def test_a_recognisers_output_has_the_same_letters(cli, tmp_path):
    (tmp_path / "conventions.toml").write_text('tags.letters = "\':7"')
    for name in "ref.trn", "hyp.trn":
        (tmp_path / name).write_text("'o ma' ta:ta ka7a (a-1)\n")
    (tmp_path / "other.trn").write_text("'o ma' tata ka7a (a-1)\n")
    errors = [
        conventions.score(tmp_path / "ref.trn", tmp_path / name).systems[0].total.wer
        for name in ("hyp.trn", "other.trn")
    ]
    assert errors == [0, 0.25]


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ('tags.patterns.silences = ["(pause {secs})"]', r"`tags.patterns.silences` .* the field `\{secs\}`"),
        ('tags.patterns.events = ["<{name>"]', "`tags.patterns.events` .* brace with no partner"),
        ('tags.patterns.events = ["<{name:[a-}>"]', "`tags.patterns.events` .* bad regular expression"),
        ('tags.patterns.events = ["<{name} {name}>"]', "bad regular expression: redefinition"),
        ('tags.patterns.events = ["{:(?<=a+)b}"]', "bad regular expression: look-behind"),
        ('tags.patterns.events = ["{:a*}"]', "where there is no text"),
        ("tags.patterns.events = ['{:(a)\\1}']", "refers to one"),
        ('tags.patterns.events = ["{:(a{9999}){9999}}"]', "repeats"),
        ('tags.patterns.words = ["(F {name})"]', r"needs a `\{word\}` field"),
        ('tags.patterns.event = ["<{name}>"]', "did you mean `events`"),
        ('tags.near-misses."<{name}" = 1', "must be text in quotes"),
        ('tags.spans = { a = ["<", ">"], b = [">", "]"] }', "`>` twice"),
        ('tags = { letters = ":", inside-words = [":"] }', "`:` twice"),
        ("tags.letters = 7", "`tags.letters` must be"),
    ],
)
def test_a_wrong_declaration_gets_its_file_key_and_cause(convention, text, complaint):  # noqa: F811
    with pytest.raises(ConfigError, match=rf"house\.toml.*{complaint}"):
        found("a", convention(text))


def test_a_pattern_that_runs_away_times_out(cli, convention, tmp_path):  # noqa: F811
    path = convention('tags.patterns.events = ["<{name}>", "%{name:(a|aa)+}%"]')
    (tmp_path / "a.trn").write_text("%" + "a" * 200 + "!% (a-1)\n")
    result = cli("check", "a.trn", "--convention", path)
    assert result.returncode == 2
    assert "`tags.patterns.events` holds `%{name:(a|aa)+}%`, which timed out on `%aaa" in result.stderr


PIECES = [
    *" \n[]()<>/{}°=:~-'.,&+@#0?",
    *("a", "xx", "h", "so", "(.)", "0.5", "((", "))", "(pause ", "/RD-NAME-2", "<laugh>", "&=", "[/]", "._"),
    *("&amp;", "\u200b", "é", " "),
]


@pytest.mark.parametrize("name", ["coraal", "jefferson", "gat", "chat", "fisher", "callhome"])
@settings(max_examples=300)
@given(text=st.lists(st.sampled_from(PIECES), max_size=10).map("".join))
def test_any_text_has_words_free_of_markup_or_is_reported(name, text):
    forms = conventions.parse(text, convention=name)
    assert "".join("".join(form.text for form in forms).split()) == "".join(text.split())
    try:
        words = normalize_text(text, convention=name).split()
        if any(part.choices for form in forms for part in form.parts or [form]):
            words = [word for word in words if word not in ("{", "/", "}")]
        assert set("".join(words)).isdisjoint("[]()<>{}/~")
    except ContentError:
        assert conventions.check_text(text, convention=name)
