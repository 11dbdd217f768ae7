"""Whole files, scored by us and by NIST's programs."""

import pytest

import conventions
from tests.scoring.nist_tools import edits_of, needs_sctk, random_texts, sclite, sctk, write_trn

pytestmark = needs_sctk

PAIRS = [
    ("csrnab.ref", "csrnab.hyp"),
    ("csrnab1.ref", "csrnab1.hyp"),
    ("lvc_ref.stm", "lvc_hyp.ctm"),
    ("lvc_ref.stm", "lvc_hypc.ctm"),
    ("lvc_refe.stm", "lvc_hyp.ctm"),
    ("lvc_refm.stm", "lvc_hypm.ctm"),
    ("lvc_refr.stm", "lvc_hypr.ctm"),
]


def our_edits(reference, hypothesis, **options):
    [system] = conventions.score(reference, hypothesis, style="none", **options).systems
    return [utterance.edits for utterance in system.utterances()]


def sclites_edits(reference, hypothesis, *flags):
    paths = sorted(sclite(reference, hypothesis, *flags), key=lambda path: int(path[0]["sequence"]))
    return [edits_of(steps) for _, steps in paths]


def filtered(path, role, glm, folder):
    kind = path.suffix[1:] if path.suffix in (".stm", ".ctm") else "trn"
    output = folder / f"filtered-{role}.{kind}"
    output.write_text(sctk("csrfilt.sh", "-dh", "-i", kind, "-t", role, glm, input=path.read_text()).stdout)
    return output


@pytest.mark.parametrize(("reference", "hypothesis"), PAIRS)
def test_nists_samples(data, reference, hypothesis):
    files = data / "samples/nist" / reference, data / "samples/nist" / hypothesis
    assert our_edits(*files) == sclites_edits(*files)


@pytest.mark.parametrize(("reference", "hypothesis"), PAIRS)
def test_nists_samples_with_their_glm(data, tmp_path, reference, hypothesis):
    folder = data / "samples/nist"
    files, glm = (folder / reference, folder / hypothesis), folder / "en20030506.glm"
    theirs = sclites_edits(filtered(files[0], "ref", glm, tmp_path), filtered(files[1], "hyp", glm, tmp_path))
    assert list(map(sorted, our_edits(*files, glm=glm))) == list(map(sorted, theirs))


def test_characters(data):
    files = data / "samples/nist/csrnab.ref", data / "samples/nist/csrnab.hyp"
    assert list(map(sorted, our_edits(*files, characters=True))) == list(
        map(sorted, sclites_edits(*files, "-c"))
    )


def test_random_files(tmp_path):
    texts = [random_texts(seed, 1000, empty_choice=False) for seed in (8, 9)]
    cramped = [text.replace("{ ", "{").replace(" / ", "/").replace(" }", "}") for text in texts[1]]
    files = write_trn(tmp_path / "ref.trn", texts[0]), write_trn(tmp_path / "hyp.trn", cramped)
    assert our_edits(*files) == sclites_edits(*files)


@pytest.fixture(scope="module")
def recognised(data):
    """A real recogniser's output, and ISIP's transcripts of those calls."""
    hypothesis = data / "samples/switchboard-asr.ctm"
    calls = sorted({line[2:6] for line in hypothesis.read_text().splitlines()})
    return [data / "switchboard" / call[:2] / call for call in calls], hypothesis


def sorted_by_side(path, folder):
    """sclite needs the sides of both files in one order."""
    output = folder / f"sorted{path.suffix}"
    output.write_text("".join(sorted(path.read_text().splitlines(True), key=lambda line: line.split()[:2])))
    return output


def test_a_real_recogniser_against_our_stm_export(cli, tmp_path, recognised):
    cli("normalize", *recognised[0], "--style", "hub5", "--to", "stm", "-o", "ref.stm")
    reference = tmp_path / "ref.stm"
    theirs = sclites_edits(reference, sorted_by_side(recognised[1], tmp_path))
    assert len(theirs) > 10_000
    assert our_edits(reference, recognised[1]) == theirs


def test_a_real_recogniser_with_nists_glm(cli, data, tmp_path, recognised):
    cli("normalize", *recognised[0], "--to", "stm", "-o", "ref.stm")
    reference, glm = tmp_path / "ref.stm", data / "samples/nist/en20030506.glm"
    hypothesis = sorted_by_side(recognised[1], tmp_path)
    theirs = sclites_edits(
        filtered(reference, "ref", glm, tmp_path), filtered(hypothesis, "hyp", glm, tmp_path)
    )
    assert list(map(sorted, our_edits(reference, hypothesis, glm=glm))) == list(map(sorted, theirs))


@pytest.mark.parametrize(("reference", "hypothesis"), [("trn", "trn"), ("stm", "ctm")])
def test_sclite_scores_our_exports_without_complaint(cli, tmp_path, recognised, reference, hypothesis):
    calls = recognised[0][:10]
    cli("normalize", *calls, "--style", "hub5", "--to", reference, "-o", f"ref.{reference}")
    cli("normalize", *calls, "--style", "hub5", "--to", hypothesis, "-o", f"hyp.{hypothesis}")
    files = "-r", f"ref.{reference}", reference, "-h", f"hyp.{hypothesis}", hypothesis
    run = sctk("sclite", *files, "-i", "rm", "-D", "-F", "-o", "rsum", "stdout", cwd=tmp_path)
    assert run.stderr == ""
    assert "warning" not in run.stdout.lower()
    [total] = [line.replace("|", " ").split() for line in run.stdout.splitlines() if "| Sum " in line]
    assert int(total[2]) == int(total[3]) > 9000
