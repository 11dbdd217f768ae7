import json

import pytest

from conventions import ConfigError, check


def test_the_nearest_configuration_wins(side, tmp_path):
    (tmp_path / "conventions.toml").write_text('ignore = ["preferred-spelling"]\nwords = ["alright"]')
    (tmp_path / "inner").mkdir()
    (tmp_path / "inner/pyproject.toml").write_text('[tool.conventions]\nignore = ["capital-i"]')
    inner = side("I was alright").rename(tmp_path / "inner/sw1001A-ms98-a-trans.text")
    outer = side("I was alright")
    found = {(finding.path, finding.rule) for finding in check(tmp_path)}
    assert found == {(str(inner), "preferred-spelling"), (str(outer), "capital-i")}


def test_settings_replace_or_extend_the_conventions(side, tmp_path):
    (tmp_path / "conventions.toml").write_text(
        '[rules.long-utterance]\nmax-seconds = 2\nseverity = "warning"\n'
        '[rules.preferred-spelling]\nextend-words = { tho = "though" }\n'
    )
    found = [(finding.rule, finding.severity) for finding in check(side("alright tho"))]
    assert found == [("long-utterance", "warning"), *[("preferred-spelling", "error")] * 2]


def test_excluded_files_and_per_file_ignores(side, tmp_path):
    (tmp_path / "conventions.toml").write_text(
        'exclude = ["sw1001*"]\n[per-file-ignores]\n"*B-ms98*" = ["capital-i"]\n'
    )
    for name in ("sw1001A", "sw1002A", "sw1002B"):
        side("so I went", name=name)
    assert [finding.speaker for finding in check(tmp_path)] == ["sw1002A"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('ignor = ["gap"]', "unknown key `ignor`; did you mean `ignore`"),
        ('ignore = ["long-utterence"]', "did you mean `long-utterance`"),
        ('style = "snorr"', "did you mean `snor`"),
        ('convention = "isp"', "did you mean `isip`"),
        ("[rules.long-utterance]\nmax-second = 3", "did you mean `max-seconds`"),
        ('[rules.short-utterance]\nmin-seconds = "3"', "min-seconds` must be a number"),
        ('lexicon = "nowhere.txt"', "nowhere.txt: there is no such lexicon"),
        ('encoding = "rot13"', "unknown encoding"),
        ('extends = "isip"', "write `convention = "),
        ("ignore = [", "not valid TOML"),
    ],
)
def test_a_slip_is_an_error_that_suggests_the_nearest_name(side, tmp_path, text, message):
    (tmp_path / "conventions.toml").write_text(text)
    with pytest.raises(ConfigError, match=message):
        check(side("so then"))


def test_conventions_cannot_extend_each_other_in_a_circle(side, tmp_path):
    (tmp_path / "a.toml").write_text('extends = "b.toml"')
    (tmp_path / "b.toml").write_text('extends = "a.toml"')
    with pytest.raises(ConfigError, match="circle"):
        check(side("so then"), convention=tmp_path / "a.toml")


def test_rules_and_explain_show_the_projects_settings(cli, tmp_path):
    (tmp_path / "conventions.toml").write_text("[rules.long-utterance]\nmax-seconds = 20")
    listed = {rule["name"]: rule for rule in json.loads(cli("rules", "--output-format", "json").stdout)}
    assert listed["long-utterance"]["options"]["max-seconds"] == 20
    assert not listed["short-utterance"]["enabled"]
    assert "max-seconds = 20" in cli("explain", "long-utterance").stdout
