import pytest

from conventions import ConfigError, normalize_text


@pytest.mark.parametrize(
    ("text", "snor", "hub5", "kaldi"),
    [
        ("w[ent]- -[th]at -[a]b[out]- i-", "W- -AT -B- I-", "(W-) (-AT) (-B-) (I-)", "w- -at -b- i-"),
        ("[laughter-do] [laughter-ex[actly]-]", "DO EX-", "DO (EX-)", "do ex-"),
        ("[splace/space]", "SPACE", "SPACE", "splace"),
        ("[lem[guini]-/linguini] [toof/two]-", "LEM- TOOF-", "(LEM-) (TOOF-)", "lem- toof-"),
        (
            "{moneywise} them_1 them_1's",
            "MONEYWISE THEM THEM'S",
            "MONEYWISE THEM THEM'S",
            "moneywise them them's",
        ),
        ("[noise] [laughter] [vocalized-noise]", "", "", "[noise] [laughter] [vocalized-noise]"),
        ("[silence] <b_aside> no <e_aside>", "NO", "NO", "no"),
        ("uh eh", "UH EH", "(%HESITATION) (%HESITATION)", "uh eh"),
        ("um-hum huh-uh", "UM-HUM HUH-UH", "%BCACK %BCNACK", "um-hum huh-uh"),
        ("part-time", "PART-TIME", "PART TIME", "part-time"),
        ("brother-in-l[aw]-", "BROTHER-IN-L-", "BROTHER IN (L-)", "brother-in-l-"),
        ("fine,thanks the F.B.I.", "FINE THANKS THE FBI", "FINE THANKS THE FBI", "fine thanks the fbi"),
    ],
)
def test_the_built_in_styles(text, snor, hub5, kaldi):
    assert [normalize_text(text, style=style) for style in ("snor", "hub5", "kaldi")] == [snor, hub5, kaldi]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "[noise] so we w[ent]- went home [laughter] and -[th]at was it",
            "SO WE W- WENT HOME AND -AT WAS IT",
        ),
        ("we [laughter-had] [laughter-fun]", "WE HAD FUN"),
        ("the farmer's gate last summer time", "THE FARMER'S GATE LAST SUMMER TIME"),
        ("we’re late so\a then", "WE'RE LATE SO THEN"),
        ("the kids' AT&T", "THE KIDS' AT&T"),
        ("cafe\u0301 caf\u00e9", "CAF\u00c9 CAF\u00c9"),
    ],
)
def test_snor_loses_and_mangles_no_word(text, expected):
    assert normalize_text(text) == expected


def test_rm_and_none():
    assert normalize_text("don't", style="rm") == "DON+T"
    assert normalize_text("[noise] w[ent- so,", style="none") == "[NOISE] W[ENT- SO,"


@pytest.mark.parametrize(
    ("choice", "expected"), [("keep", "A GAR- YARD"), ("drop", "A YARD"), ("complete", "A GARDEN YARD")]
)
def test_a_users_style_chooses_what_becomes_of_fragments(tmp_path, choice, expected):
    (tmp_path / "mine.toml").write_text(f'extends = "snor"\nfragments = "{choice}"\n')
    assert normalize_text("a gar[den]- yard", style=tmp_path / "mine.toml") == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [('fragment = "drop"', "did you mean `fragments`"), ('case = "uper"', "did you mean `upper`")],
)
def test_a_slip_in_a_style_is_named(tmp_path, text, message):
    (tmp_path / "mine.toml").write_text(text)
    with pytest.raises(ConfigError, match=message):
        normalize_text("so", style=tmp_path / "mine.toml")


def test_malformed_markup_is_named_everywhere_and_no_file_is_written(cli, side, tmp_path):
    path = side("so w[ent- home", "fine", "and [th]at")
    result = cli("normalize", path.name, "-o", "out.trn")
    assert result.returncode == 1
    assert f"{path.name}:1:42:" in result.stderr
    assert f"{path.name}:3:43:" in result.stderr
    assert [each.name for each in tmp_path.iterdir()] == [path.name]


def test_an_utterance_with_no_words_is_kept_unless_asked(cli, side):
    path = side("[silence]", "yes")
    assert cli("normalize", path).stdout == "(sw1001A-ms98-a-0001)\nYES (sw1001A-ms98-a-0002)\n"
    assert cli("normalize", path, "--skip-empty").stdout == "YES (sw1001A-ms98-a-0002)\n"


def test_an_input_is_never_the_output(cli, side):
    path = side("yes")
    before = path.read_bytes()
    assert cli("normalize", path, "-o", path).returncode == 2
    assert path.read_bytes() == before
