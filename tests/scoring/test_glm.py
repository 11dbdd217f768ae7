import re

import pytest

from conventions.normalizing.glm import parse_glm
from conventions.support.errors import ReadError
from tests.scoring.nist_tools import needs_sctk, sctk

RULES = """\
;; A test map
* copy_no_hit = 'T'
UH => %HESITATION / [ ] __ [ ] ;; whole words only
COLOUR => COLOR
COLOURED => TINTED
ICE CREAM => ICECREAM
CREAM => MILK
COLOR => HUE / [ ] __
ST => SAINT / [ ] __ [ PAUL]
" OK " => " OKAY "
LIKE => / [ ] __ [ ]
X => Y-Z / [ ] __ [ ]
;; INPUT_DEPENDENT_APPLICATION = "ctm|hyp"
[IT'S] => [{IT'S/IT {IS / HAS}}] / [ ] __ [ ]
[HE'D] => [{HE'D / HE HAD}]
"""


@pytest.mark.parametrize(
    ("text", "mapped"),
    [
        ("uh uh huh (uh)", "%HESITATION %HESITATION HUH (%HESITATION)"),
        ("discoloured", "DISCOLORED"),
        ("colour color", "COLOR HUE"),
        ("(ice cream)", "(ICECREAM)"),
        ("st paul st john ok", "SAINT PAUL ST JOHN OKAY"),
        ("so like yes", "SO YES"),
        ("uh-oh w- -at (x) x", "UH OH W- -AT (Y) (Z) Y Z"),
        ("(it's)", "{ (IT'S) / (IT) { (IS) / (HAS) } }"),
        ("he'd and/or { uh / @ }", "{ HE'D / HE HAD } AND/OR { %HESITATION / @ }"),
        ("été", "ÉTÉ"),
    ],
)
def test_rules(text, mapped):
    assert parse_glm(RULES, "map").filter("trn", "hyp")(text) == mapped


def test_a_section_applies_to_the_format_or_role_that_it_names():
    glm = parse_glm(RULES, "map")
    assert glm.filter("stm", "ref")("he'd") == "HE'D"
    assert glm.filter("ctm", "ref")("he'd") == "{ HE'D / HE HAD }"


def test_unmatched_text_can_be_dropped():
    glm = parse_glm("# comment\n* copy_no_hit = 'F'\nA => [B ] # why\n", "map")
    assert glm.filter("trn", "ref")("a c a") == "B B"


HEADERS = [
    ('* desc : "x"', "B C B"),
    ('* DESC: "Ann\'s rules => ours"', "B C B"),
    ("* COPY_NO_HIT : 'no'", "B B"),
    ('* "F" is copy_no_hit', "B B"),
    ("* desc 'for F'", "B C B"),
]


@pytest.mark.parametrize(("header", "mapped"), HEADERS)
def test_a_header_line_is_a_keyword_and_a_quoted_value(header, mapped):
    assert parse_glm(f";;\n{header}\nA => [B ]\n", "map").filter("trn", "ref")("a c a") == mapped


@needs_sctk
@pytest.mark.parametrize(("header", "mapped"), HEADERS)
def test_csrfilt_reads_those_header_lines_alike(write, header, mapped):
    path = write("map.glm", f";;\n{header}\nA => [B ]\n")
    assert sctk("csrfilt.sh", "-i", "txt", path, input="a c a\n").stdout.split() == mapped.split()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (";;\nA => B\nA -> B\n", "map:3: expected a rule"),
        (";;\nA => [{B / C]\n", "map:2: the braces"),
        (';;\n;; INPUT_DEPENDENT_APPLICATION = "("\n', "map:2: missing )"),
        ("", "map: holds no rules"),
    ],
)
def test_bad_files_are_named_with_their_line(text, message):
    with pytest.raises(ReadError, match=re.escape(message)):
        parse_glm(text, "map")


@needs_sctk
@pytest.mark.parametrize("name", ["en20030506.glm", "en20090415.glm", "example.glm"])
def test_nists_files_map_text_as_csrfilt_does(data, name):
    path = data / "samples/nist" / name
    glm = parse_glm(path.read_text(), path)
    texts = [line.rpartition("(")[0] for line in (path.parent / "csrnab.hyp").read_text().splitlines()]
    for rule in glm.rules:
        # One rule lacks a bracket, and csrfilt garbles its output. It also refuses a lone parenthesis.
        if not re.search(r"WEBSTER'S|[(){}/;]", rule.source):
            texts.append(f"so {rule.before}{rule.source}{rule.after} non{rule.source}s".lower())
    texts = [" ".join(text.split()) for text in texts]
    run = sctk("csrfilt.sh", "-dh", "-i", "txt", "-t", "hyp", path, input="\n".join(texts) + "\n")
    theirs = [re.sub(r"[{/}]", r" \g<0> ", line).split() for line in run.stdout.upper().splitlines()]
    assert [text.split() for text in map(glm.filter("txt", "hyp"), texts)] == theirs
