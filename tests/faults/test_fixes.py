"""A safe fix changes neither what was said, in any script, nor how the container is read."""

import re
from collections import Counter
from functools import cache

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import conventions
from conventions import ContentError, check_text, fix_text, normalize_text
from conventions.checking import fixer
from conventions.checking.checker import Checker
from conventions.checking.session import Session
from conventions.extension.format_checks import is_writable
from conventions.extension.registry import installed
from conventions.lsp.analysis import Analysis
from conventions.lsp.fixes import fix_all, quick_fix
from conventions.model.tier import WordTier
from conventions.normalizing.run import Styler
from conventions.settings.workspace import Workspace
from conventions.support.errors import ConventionsError
from tests.formats.samples import write

CONVENTIONS = [name for name in installed().definitions if name not in ("base", "english")]
ISIP = {"convention": "isip"}


def found(text, rule, **options):
    return [finding for finding in check_text(text, **options) if finding.rule == rule]


SPELLING = {
    "Persian": "کتاب\u200cها را نمی\u200cخوانم",
    "Hindi": "र्\u200dया और",
    "Malayalam": "അവന്\u200d വന്നു",
    "Mongolian": "ᠬᠠᠷ\u180eᠠ ᠭᠡᠷ\u202fᠲᠦ",
    "Thai": "ไป\u200bตลาด",
    "Khmer": "ខ្ញុំ\u200bទៅ",
    "Hebrew": "בוקר\u200f טוב \u2066abc\u2069",
    "Arabic": "\u0600١٢ كتاب\u061c",
    "Japanese": "雨\u3000です",
    "French": "oui\u202f et 25\xa0000\u202f000 euros",
    "Hawaiian": "O‘ahu ‘ohana Oʻahu pa’a",
    "Ukrainian": "пʼять",
    "a family": "👩\u200d👩\u200d👧 ❤\ufe0f\u200d🔥",
    "a flag": "🏴\U000e0067\U000e0062\U000e0077\U000e006c\U000e0073\U000e007f",
    "CHAT's time marks": "we left \x15250_900\x15",
}


@pytest.mark.parametrize("convention", CONVENTIONS)
@pytest.mark.parametrize("text", SPELLING.values(), ids=SPELLING)
def test_characters_that_are_spelling_or_markup_stay(text, convention):
    assert fix_text(text, convention=convention) == text


@pytest.mark.parametrize("name", [name for name in SPELLING if name not in ("French", "CHAT's time marks")])
def test_another_languages_spelling_is_no_finding_in_written_text(name):
    assert check_text(SPELLING[name], convention="written") == []


def test_another_languages_quotation_marks_stay():
    assert fix_text("l’eau „so“ “oui”", convention="nist") == "l’eau „so“ “oui”"


def test_french_spacing_is_no_finding():
    assert check_text("«\xa0Où\u202f?\xa0» 25\xa0000\xa0€", convention="written") == []


@pytest.mark.parametrize("word", ["ᠬᠠᠷ\u180eᠠ", "O‘ahu", "ไป\u200bตลาด", "👩\u200d👧"])
def test_removing_a_comma_keeps_the_word_as_typed(word):
    assert fix_text(f"{word}, so", unsafe=True, select=["punctuation"], **ISIP) == f"{word} so"


def test_even_an_unsafe_fix_leaves_a_control_character_that_may_be_markup():
    text = SPELLING["CHAT's time marks"]
    assert fix_text(text, unsafe=True, convention="written") == text


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("one\u200btwo", "ONE TWO"),
        ("one,\u200btwo \u200bthree\u200b", "ONE TWO THREE"),
        ("some\xadthing", "SOMETHING"),
        ("it\x92s a c\x9cur", "IT'S A CŒUR"),
        ("ᠬᠠᠷ\u180eᠠ", "ᠬᠠᠷ\u180eᠠ"),
        ("bread&#8212;then", "BREAD THEN"),
        ("bread&#x2014;then&hellip;", "BREAD THEN"),
        ("salt &amp; pepper at AT&amp;T", "SALT AND PEPPER AT AT&T"),
        ("we&nbsp;left &nbsp; WE&NBSP;LEFT", "WE LEFT WE LEFT"),
        ("&quot;it&#39;s caf&eacute;&amp;quot;", "IT'S CAFÉ"),
    ],
)
@pytest.mark.parametrize("convention", CONVENTIONS)
def test_entities_and_invisible_characters_make_no_words_and_join_none(text, words, convention):
    assert normalize_text(text, convention=convention) == words


def test_the_joiner_between_two_pictures_is_no_word():
    assert normalize_text("we 👩\u200d👧 left", convention="written") == "WE LEFT"


@pytest.mark.parametrize(
    "text",
    [
        *["i met Lotta", "Lotta came", "Umm Kulthum sang", "we saw ALRIGHT twice", "a greek god"],
        *["the .NET course", "a .5 chance", "the !Kung people", "ma?a", "so: long", "it was ??? there"],
        *["one\u200btwo", "one\ufefftwo", "uhuh", "he is an R V er", "พ.ศ.", 'צה"ל', "so did I.I think"],
        *["in May, 5 left", "% well", "so &"],
    ],
)
def test_a_fix_that_could_change_what_was_said_is_unsafe(text):
    assert fix_text(text, **ISIP) == text
    assert any(finding.fix for finding in check_text(text, **ISIP))


@pytest.mark.parametrize(
    ("text", "convention", "fixed"),
    [
        ("mhm that is alright", "isip", "um-hum that is all right"),
        ("IT WAS ALRIGHT", "isip", "IT WAS ALL RIGHT"),
        ("“yes,” the kids’ dog", "isip", "yes the kids' dog"),
        ("\ufeffsome\xadthing \u200bnew", "isip", "something new"),
        ("ten % of salt & pepper", "isip", "ten percent of salt and pepper"),
        ("Mm-hmm. Gonna go. Uhm, Ann came.", "ldc", "Uh-huh. Going to go. Um, Ann came."),
        ("Her fiancé met Lotta.", "ldc", "Her fiancé met Lotta."),
    ],
)
def test_the_fixes_that_are_safe(text, convention, fixed):
    assert fix_text(text, convention=convention) == fixed


@pytest.mark.parametrize(
    ("name", "frame"),
    [("a.nlp", "token|speaker\nwe|1\n{}|1\n"), ("a.trn", "we {} (a-1)\n"), ("a.ctm", "r A 0 9 {}\n")],
)
@pytest.mark.parametrize(
    ("typed", "fixed"),
    [("so" + "\x1a\x7f" * 20, "so"), ("a\xad" * 30 + "h", "a" * 30 + "h")],
    ids=["edge", "inside"],
)
def test_any_number_of_odd_characters_in_a_word_settle(cli, tmp_path, name, frame, typed, fixed):
    path = write(tmp_path, name, frame.format(typed))
    result = cli("check", name, "--fix", "--convention", "nist", "--select", "unusual-character")
    assert path.read_text("utf-8") == frame.format(fixed)
    assert f"Fixed {len(typed) - len(fixed)}." in result.stdout


@pytest.mark.parametrize(
    ("text", "convention"),
    [
        ("[so wor]\u2011 then", "jefferson"),
        ("so \u2010[ing then]", "coraal"),
        ("an S \u2011er", "ldc"),
        ("at 5 \x1a Dr", "nist"),
        ("at 5 \xad000", "nist"),
        ("at 5\a \ufeff000", "nist"),
        ("<Ger\xadman ja >", "callhome"),
        ("so \ufeff\u200c then", "written"),
        ("at 5 &nbsp; Dr", "written"),
        ("at \u200bNo. 5", "written"),
        ("so x \u2060>5", "written"),
        ("so &#45;#[e then]", "coraal"),
        ("a 0 %\u2010 rise", "ldc"),
    ],
)
def test_the_safe_fix_of_an_odd_character_changes_no_word(text, convention):
    fixed = fix_text(text, convention=convention)
    assert normalize_text(fixed, convention=convention) == normalize_text(text, convention=convention)


def test_a_loan_word_gets_its_own_accent_back():
    words = normalize_text("voil3a, na3ive Cr3eme fianc3e", convention="ldc")
    assert words == "VOILÀ NAÏVE CRÈME FIANCÉ"


class TestUnits:
    @pytest.mark.parametrize(
        ("text", "fixed"),
        [
            ("a 9mm bolt", "a nine millimeters bolt"),
            ("a 9 mm bolt", "a nine millimeters bolt"),
            ("a 5cm gap", "a five centimeters gap"),
            ("just 1mm more", "just one millimeter more"),
            ("it weighs 2.5kg", "it weighs two point five kilograms"),
        ],
    )
    @pytest.mark.parametrize("convention", ["isip", "ldc"])
    def test_a_measure_is_a_numeral_and_its_number_survives(self, text, fixed, convention):
        options = {"convention": convention, "ignore": ["sentence-punctuation"]}
        rules = {finding.rule for finding in check_text(text, **options)}
        assert "numeral" in rules and rules <= {"numeral", "abbreviation"}
        assert fix_text(text, **options) == text
        assert fix_text(text, unsafe=True, **options) == fixed

    @pytest.mark.parametrize("text", ["a nine mm bolt", "the V8 engine"])
    def test_no_fix_loses_a_unit_or_a_digit(self, text):
        assert fix_text(text, unsafe=True, **ISIP) == text

    @pytest.mark.parametrize(
        ("text", "words"),
        [
            ("a 9mm bolt", "A NINE MILLIMETERS BOLT"),
            ("a 9 mm bolt", "A NINE MILLIMETERS BOLT"),
            ("A 9 MM BOLT", "A NINE MM BOLT"),
            ("nine mm or nine-mm or 9-mm", "NINE MM OR NINE MM OR NINE MM"),
            ("a 5Ah cell", "A FIVE AH CELL"),
            ("mm it was 9, mm", "(%HESITATION) IT WAS NINE (%HESITATION)"),
        ],
    )
    @pytest.mark.parametrize("convention", ["isip", "written"])
    def test_no_unit_is_a_filler_in_hub5(self, text, words, convention):
        assert normalize_text(text, style="hub5", convention=convention) == words

    def test_a_lost_unit_is_an_error_in_scoring(self, tmp_path):
        reference = write(tmp_path, "ref.trn", "a 9 mm bolt (u-1)\na 9 mm bolt (u-2)\n")
        hypothesis = write(tmp_path, "hyp.trn", "a nine bolt (u-1)\na nine mm bolt (u-2)\n")
        assert conventions.score(reference, hypothesis, style="hub5").systems[0].total.errors == 1


class TestEntities:
    @pytest.mark.parametrize("convention", CONVENTIONS)
    @pytest.mark.parametrize(
        ("entity", "meant"),
        [("&#8212;", "—"), ("&amp;", "&"), ("&nbsp;", " "), ("&quot;", '"'), ("&amp;#39;", "'")],
    )
    def test_an_entity_is_a_finding_with_a_safe_fix(self, entity, meant, convention):
        [finding] = found(f"bread{entity}then", "html-entity", convention=convention)
        assert (finding.text, finding.fix.replacement, finding.fix.safety) == (entity, meant, "safe")

    def test_other_rules_wait_until_it_is_gone(self):
        assert fix_text("salt &amp; pepper &quot;alright&quot;", **ISIP) == "salt and pepper all right"

    def test_one_that_would_open_markup_is_unsafe(self):
        assert fix_text("&lt;we left&gt;", convention="written") == "&lt;we left&gt;"

    def test_an_ampersand_of_the_texts_own_is_none(self):
        assert check_text("R&D; AT&T; salt & pepper; &copy", convention="written") == []

    def test_a_character_that_the_file_cannot_hold_is_no_fix(self, tmp_path):
        path = write(tmp_path, "a.trn", "café&#8212;AT&amp;T (u-1)\n".encode("latin-1"))
        [left] = conventions.fix(path, convention="nist", encoding="latin-1")
        assert (left.fix, path.read_text("latin-1")) == (None, "café&#8212;AT&T (u-1)\n")


class TestGarbledText:
    @pytest.mark.parametrize("encoding", ["cp1252", "latin-1"])
    @pytest.mark.parametrize("word", ["café", "voilà", "it’s", "CAFÉ", "Månad", "başka", "да", "雨", "à"])
    @pytest.mark.parametrize("convention", CONVENTIONS)
    def test_it_is_found_and_neither_fixed_nor_normalized(self, word, encoding, convention):
        text = f"so\xa0alright {word.encode().decode(encoding)} then"
        findings = check_text(text, convention=convention)
        assert [finding.column for finding in findings if finding.rule == "garbled-text"] == [12]
        assert not any(finding.fix for finding in findings)
        assert fix_text(text, unsafe=True, convention=convention) == text
        with pytest.raises(ContentError, match="is garbled"):
            normalize_text(text, convention=convention)

    @pytest.mark.parametrize(
        "text", ["SÃO ÂGE PÂTÉ", "“IRMÃ” AMANHÃ… MAÇÃ\xa0!", "CAFÉ\xa0! «\xa0été\xa0»", "»Fuß« VYŠŠÍ TÍŽÍŠ"]
    )
    def test_real_capitals_are_no_finding(self, text):
        assert not found(text, "garbled-text", convention="written")

    @pytest.mark.parametrize("select", [[], ["--select", "unusual-character"]])
    @pytest.mark.parametrize("encoding", ["cp1252", "cp1251", "mac-roman"])
    def test_a_utf8_file_among_others_is_left_alone(self, cli, tmp_path, encoding, select):
        legacy = write(tmp_path, "a.trn", "so\xa0then (u-1)\n".encode(encoding))
        modern = write(tmp_path, "b.trn", "et voilà we\aleft\a (u-2)\n")
        result = cli("check", ".", "--fix", "--convention", "nist", "--encoding", encoding, *select)
        assert (legacy.read_text(), modern.read_text()) == ("so then (u-1)\n", "et voilà we\aleft\a (u-2)\n")
        assert "b.trn: not fixed, because of the garbled-text finding on line 1" in result.stderr
        assert select or "read it with --encoding utf-8" in result.stdout

    def test_a_baseline_does_not_make_it_fixable(self, tmp_path):
        path, baseline = write(tmp_path, "a.trn", "cafÃ© (u-1)\n"), tmp_path / "baseline.json"
        conventions.write_baseline(path, baseline, **ISIP)
        path.write_text("cafÃ© (u-1)\nalright (u-2)\n")
        with pytest.warns(UserWarning, match="not fixed"):
            conventions.fix(path, baseline=baseline, **ISIP)
        assert "alright" in path.read_text()

    @pytest.mark.parametrize("style", ["snor", "none"])
    def test_normalize_names_the_place(self, cli, tmp_path, style):
        write(tmp_path, "a.trn", "so then (u-1)\net voilÃ\xa0 (u-2)\n")
        result = cli("normalize", "a.trn", "--style", style)
        assert (result.returncode, result.stdout) == (1, "")
        assert "a.trn:2:4: `voilÃ` is garbled, probably from `voilà`" in result.stderr

    def test_a_hypothesis_is_scored_and_a_reference_refused(self, tmp_path):
        right, garbled = (
            write(tmp_path, "a.trn", "a café (u-1)\n"),
            write(tmp_path, "b.trn", "a cafÃ© (u-1)\n"),
        )
        assert conventions.score(right, garbled).systems[0].total.errors == 1
        with pytest.raises(ContentError, match=r"b\.trn:1:3: `cafÃ©` is garbled"):
            conventions.score(garbled, right)

    def test_a_word_that_the_project_lists_passes(self, tmp_path):
        config = write(tmp_path, "conventions.toml", 'convention = "written"\nwords = ["Ã©"]')
        assert check_text("type Ã©", config=config) == []
        assert normalize_text("type Ã©", config=config).startswith("TYPE Ã")


class TestContainers:
    STM = "r A s 0 2 , <b_aside> hello <e_aside> alright\n"

    @pytest.mark.parametrize(
        ("name", "text"),
        [
            ("a.stm", STM),
            ("a.csv", "id,text\nu1,? =2+2 alright\n"),
            ("a.csv", 'id,text\nu1,", @home alright"\n'),
            ("a.tsv", "id\ttext\nu1\t&#61;so alright\n"),
            ("a.txt", "A: It is alright so. B: Yes\nA: Good\nB: Fine\n"),
        ],
    )
    def test_only_the_fix_that_would_change_the_reading_is_left(self, cli, tmp_path, name, text):
        path = write(tmp_path, name, text)
        result = cli("check", name, "--fix", "--convention", "isip", "--ignore", "abbreviation")
        assert path.read_text() == text.replace("alright", "all right")
        assert not re.search(r"(?<!un)safe fix", result.stdout)

    @pytest.mark.parametrize(("name", "text"), [("a.stm", STM), ("a.csv", "id,text\nu1,? =so\n")])
    def test_it_is_not_offered(self, tmp_path, name, text):
        [finding] = conventions.check(write(tmp_path, name, text), select=["punctuation"], **ISIP)
        assert finding.fix is None

    def test_two_fixes_do_not_make_a_formula_between_them(self):
        assert fix_text("id,text\nu1,? ! =so\n", format="table", **ISIP).count(",=") == 0

    def test_a_file_does_not_turn_into_another_format(self, tmp_path):
        path = write(tmp_path, "a.txt", ", A: we left\n, B: so did we\n")
        with pytest.warns(UserWarning, match="would be read differently"):
            conventions.fix(path, select=["punctuation"], **ISIP)
        assert path.read_text() == ", A: we left\n, B: so did we\n"

    def test_many_refusals_cost_few_readings(self, monkeypatch):
        checker = Checker(
            Workspace({"format": "turns", "select": ["punctuation", "preferred-spelling"], **ISIP})
        )
        transcript, readings = checker.workspace.open_text("A: alright so. B: yes\n" * 300 + "B: no\n"), []
        read = transcript.format.read
        monkeypatch.setattr(transcript.format, "read", lambda *args: readings.append(1) or read(*args))
        assert fixer.fix(transcript, checker).applied == 300
        assert len(readings) < 10

    def test_an_editor_is_not_offered_it_either(self, tmp_path):
        path = write(tmp_path, "a.txt", "A: It is so. B: Yes\nA: Good\nB: Fine\n")
        analysis = Analysis(Session({"select": ["punctuation"], **ISIP}), path, {})
        [finding] = analysis.findings
        assert (quick_fix(analysis, finding), fix_all(analysis)) == (None, None)

    def test_a_word_file_follows_a_fix_beside_its_own_first_word(self, side, tmp_path):
        rows = "".join(f"sw1001A-ms98-a-0001 {row}\n" for row in ("0.0 2.0 kinda", "2.0 3.0 kind"))
        words = write(tmp_path, "sw1001A-ms98-a-word.text", rows)
        assert conventions.fix(side("kinda kind")) == []
        assert [line.split()[3] for line in words.read_text().splitlines()] == ["kind", "of", "kind"]


TOKENS = """
    alright Alright ALRIGHT mhm Mm-hmm er hm mm kinda Lotta gonna there'll god uhuh twenty-eight one nine
    nineteen-eighty F.B.I. U.S TI-er I A: B: May No. St. Dr 5 9mm $5 million 1/2 % & .NET café Việt да 雨
    we’re ‘so’ “so” „ja“ [NOISE] [noise] <Cough> <b_aside> <O> [Laughter-so] [toof/two]- (()) {so} (u1) th-
    ;; =2 @ # + &amp; &nbsp; &#8212; &quot; &lt; &#61; so then
"""
PIECES = [
    *TOKENS.split(),
    *(word for text in SPELLING.values() for word in text.split(" ")),
    *",.?!;:\"'-—…，\xa0\u202f\u200b\u200f\xad\ufeff\a\x15",
]
UTTERANCES = st.lists(
    st.tuples(st.sampled_from(PIECES), st.sampled_from(["", " ", " "])), min_size=1, max_size=6
)
WRITABLE = [name for name in installed().formats if is_writable(installed().formats.get(name))]
SPELLS = re.compile("[\u180e\u200c-\u200f\u202f\u2066\u2069\u061c\u0600\u3000\x15ʻʼ\U000e0020-\U000e007f]")


@cache
def tools_for(convention, format):
    workspace = Workspace({"convention": convention, "format": format, "language": "en"})
    return Checker(workspace), Styler(workspace)


def saved_as(format, texts, folder):
    """The path of a file that holds these utterances. Raises `ConventionsError` if the format cannot."""
    if format == "ctm":
        words = " ".join(texts).split()
        return write(folder, "a.ctm", "".join(f"r A {n} 1 {word} 0.9\n" for n, word in enumerate(words)))
    lines = [
        f"sw1001 {'AB'[n % 2]} sw1001{'AB'[n % 2]} {3 * n} {3 * n + 2} <O> {text}\n"
        for n, text in enumerate(texts)
    ]
    document = tools_for("written", "stm")[0].workspace.open_text("".join(lines)).document
    target = installed().formats.get(format)()
    writer = target.writer(target, folder, is_folder=True)
    files = dict(writer.folder([("a", writer.write(document))], lambda note: None))
    paths = [write(folder, name, "".join(text)) for name, text in files.items() if text is not None]
    return target.main_file(str(folder / "text" if "text" in files else paths[0]))


def frame(document):
    """All that is read besides the texts. Lines of one word each may have been split."""
    rows = [
        (
            each.tier.has_ids and each.id,
            each.start,
            each.end,
            [column[each.index] for column in each.tier.extras.values()],
        )
        for each in document
        if not isinstance(each.tier, WordTier)
    ]
    spans = [
        (tier.speaker, tier.recording, tier.channel, tier.starts[:1], tier.ends[-1:])
        for tier in document.tiers
    ]
    return rows, spans


def with_substitutions(words, convention):
    """The words in the convention's listed spellings, with no hyphen in a number or before an ending."""
    tables = [table.values for tables in convention.definition.rule_tables.values() for table in tables]
    listed = {
        wrong.upper(): right.upper()
        for table in tables
        if isinstance(table.get("words"), dict)
        for wrong, right in table["words"].items()
    }
    numbers = {
        word.upper() for table in tables for key in ("tens", "units", "others") for word in table.get(key, ())
    }
    for word in words.split():
        is_number = numbers.issuperset(word.removesuffix("'S").split("-"))
        yield from word.split("-") if is_number else listed.get(word, word.replace("-ER", "ER")).split()


@pytest.mark.parametrize("format", WRITABLE)
@pytest.mark.parametrize("convention", CONVENTIONS)
@settings(max_examples=25)
@given(utterances=st.lists(UTTERANCES, min_size=3, max_size=4))
def test_a_safe_fix_changes_only_what_its_convention_lists(tmp_path_factory, convention, format, utterances):
    checker, styler = tools_for(convention, format)
    texts = ["".join(piece + gap for piece, gap in pieces) for pieces in utterances]
    try:
        before = checker.workspace.open(saved_as(format, texts, tmp_path_factory.mktemp("fix")))
    except ConventionsError:
        assume(False)
    after = before.reread(fixer.fix(before, checker).sources)

    def said(transcript):
        normalizer = styler.normalizer(transcript)
        tiers = [normalizer.tier(tier) for tier in transcript.document.tiers]
        texts = [
            text
            for tier in tiers
            for text in ([" ".join(tier.texts)] if isinstance(tier, WordTier) else tier.texts)
        ]
        return [list(with_substitutions(text, transcript.convention)) for text in texts]

    def spelling(transcript):
        return Counter(SPELLS.findall(transcript.document.source.text))

    def formulas(transcript):
        return len(re.findall(r'(?m),"?[-=+@]', transcript.document.source.text)) if format == "table" else 0

    assert frame(after.document) == frame(before.document)
    assert said(after) == said(before)
    assert spelling(after) == spelling(before)
    assert formulas(after) <= formulas(before)
