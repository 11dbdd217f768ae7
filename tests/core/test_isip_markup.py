import pytest

from conventions import ContentError, Kind, check_text, normalize_text, parse


@pytest.mark.parametrize(
    ("token", "spoken", "intended", "marks"),
    [
        ("went", "went", "went", ""),
        ("w[ent]-", "w", "went", "cut_end"),
        ("-[th]at", "at", "that", "cut_start"),
        ("-[a]b[out]-", "b", "about", "cut_start cut_end"),
        ("th-", "th", "", "cut_end"),
        ("[laughter-do]", "do", "do", "laughed"),
        ("[laughter-ri[ght]-]", "ri", "right", "cut_end laughed"),
        ("[laughter-{antibeach}]", "antibeach", "antibeach", "laughed coined"),
        ("[splace/space]", "splace", "space", "mispronounced"),
        ("[cha[pe]-/shape]", "cha", "shape", "cut_end mispronounced"),
        ("{weatherwise}", "weatherwise", "weatherwise", "coined"),
        ("them_1's", "them's", "them's", "variant"),
        ("becau[se_1]-", "becau", "because", "cut_end variant"),
        ("sis[ter-in-law]-", "sis", "sister-in-law", "cut_end"),
        ("20/20", "20/20", "20/20", ""),
    ],
)
def test_a_token_knows_what_was_said_and_meant(token, spoken, intended, marks):
    (form,) = parse(token)
    assert (form.kind, form.spoken, form.intended, form.problem) == (Kind.WORD, spoken, intended, "")
    fields = ("cut_start", "cut_end", "laughed", "mispronounced", "coined", "variant")
    assert [field for field in fields if getattr(form, field)] == marks.split()


@pytest.mark.parametrize(
    ("token", "repair"),
    [
        ("w[ent-", "w[ent]-"),
        ("w[ent]", "w[ent]-"),
        ("w[ent-]", "w[ent]-"),
        ("[th]at", "-[th]at"),
        ("[splace/space", "[splace/space]"),
        ("[laughter-ri[ght]]", "[laughter-ri[ght]-]"),
        ("[laugther-do]", "[laughter-do]"),
        ("[noise]yes", "[noise] yes"),
        ("[laughter-didn]'t", "[laughter-didn't]"),
        ("splace/space]", "[splace/space]"),
        ("[a/b/c]", None),
        ("[laughter-]", None),
        ("{}", None),
        ("them_", None),
        ("[" * 10_000 + "]" * 10_000, None),
    ],
    ids=lambda value: str(value)[:20],
)
def test_markup_with_no_meaning_is_reported_and_never_normalized(token, repair):
    (finding,) = check_text(f"so {token} then")
    assert (finding.rule, finding.column) == ("malformed-markup", 4)
    assert (finding.fix and (finding.fix.safety, finding.fix.replacement)) == (repair and ("unsafe", repair))
    with pytest.raises(ContentError):
        normalize_text(f"so {token} then")


@pytest.mark.parametrize(
    ("token", "snor"),
    [("[laughter-ba[ck]]-", "BA-"), ("[toof/two]-", "TOOF-"), ("ammu[n]it[ion]-", "AMMUIT-")],
)
def test_a_near_miss_is_reported_and_still_normalizes(token, snor):
    assert [finding.rule for finding in check_text(token)] == ["malformed-markup"]
    assert normalize_text(token) == snor
