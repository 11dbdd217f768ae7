"""Coverage-guided fuzzing of one grammar or reader, with atheris: pip install atheris

    python tests/fuzz.py TARGET FOLDER -max_total_time=600 -timeout=60

A target is a convention, `format:NAME`, `format:whisper`, `declared`, `patterns`, `glm`, `baseline`,
`work-log`, `layout-pattern`, `speakers` or `audio`. `format:NAME+CONVENTION` runs a reader with a grammar.
Only a `ConventionsError` may come out. Each other failure is saved in FOLDER/failures, and the run goes on.
"""

import json
import pkgutil
import re
import shutil
import sys
import traceback
import warnings
from importlib import import_module
from itertools import cycle
from pathlib import Path

import atheris
from formats.laid_out import BUILT_IN
from formats.reader_samples import LISTED_WORDS, ROLLING, SAMPLES, whisper
from formats.service_samples import SERVICES

with atheris.instrument_imports(include=["conventions", "conventions_plugins"]):
    import conventions
    import conventions_plugins
    from conventions.audio.decode import open_audio
    from conventions.checking.baseline.file import Baseline
    from conventions.checking.checker import Checker
    from conventions.checking.fixer import fix
    from conventions.corpus.log_table import read_work_log
    from conventions.extension.registry import installed
    from conventions.normalizing.glm import read_glm
    from conventions.normalizing.run import Styler
    from conventions.settings.workspace import Workspace
    from conventions.testset.speaker_list import read_speaker_list
    from conventions_plugins.formats._layout_table import built_in

    for module in pkgutil.walk_packages(conventions_plugins.__path__, "conventions_plugins."):
        import_module(module.name)

EXAMPLES = Path(__file__).parents[1] / "examples"
CALL = EXAMPLES / "call"
MARKUP = (
    "w[ent]- -[th]at [laughter-do] [splace/space] {coin} them_1 <b_aside> [noise] F.B.I. alright "
    "(uh) { a / b / @ } frag- %HESITATION a;tag ((take up)) (( )) #so# [/noise] th-, T I -er fianc3e -- "
    "<<faint>> {C and, } [ a + b ] $5.2 million 1983 10:30 3rd Mr. <UNSURE>so</UNSURE> <UNIN/> "
    "(pause 0.28) /RD-NAME-2/ /?/ [/so/] <laugh> (laughing) we::nt= °so° >fa[st< (.) (1.5) co~ .hh ((ride)) "
    "<a b> [/] &=laughs &+fr &-uh (be)cause [: x] a@l 0is +... t._v. [[skip]] ka7a (F so)"
)
DECLARED = {
    "declared": EXAMPLES / "primock57/primock57.toml",
    "patterns": EXAMPLES / "fieldwork/fieldwork.toml",
}
NAMES = {"isip": "sw1001A-ms98-a-trans.text", "kaldi": "text"}
SAMPLE_NAMES = {"chat": "a.cha", "clip": "a.lab", "whisper": "a.json"} | {
    name: f"a.{name}" for name in ("nlp", "srt", "vtt", "trs")
}
MORE_SEEDS = {
    "vtt": [ROLLING],
    "whisper": [whisper("So, café.", "We said alright then."), LISTED_WORDS]
    + [json.dumps(service()) for service in SERVICES],
    "jsonl": [(EXAMPLES / "formats/clips.jsonl").read_text()],
    "table": [(EXAMPLES / "formats/sheet.csv").read_text()],
    "textgrid": [(EXAMPLES / "formats/visit.TextGrid").read_text()],
}


def transcripts(options, path):
    """Check, fix and normalize, since a reader's wrong places only show there."""
    checker = Checker(Workspace(options))
    styler = Styler(checker.workspace)

    def run():
        transcript = checker.workspace.open(path)
        fix(transcript, checker, unsafe=True)
        styler.document(transcript)

    return run


def with_markup(seeds):
    """The seeds, and copies that hold some of the markup in place of a word."""
    tokens = MARKUP.split()
    runs = [" ".join(tokens[first : first + 6]).encode() for first in range(0, len(tokens), 5)]
    return seeds + [re.sub(rb"alright|\bthe\b", run, seed, count=1) for seed, run in zip(cycle(seeds), runs)]


def written_seeds(name, folder):
    if name == "ctm":
        return [EXAMPLES / "scoring/small.ctm"]
    source = EXAMPLES / "ldc/garden.txt" if name == "turns" else CALL / "sw1001A-ms98-a-trans.text"
    conventions.convert(source, f"{folder}/", to=name)
    return [path for path in folder.rglob("*") if path.is_file()]


def format_target(name, convention, folder):
    options = {"convention": DECLARED.get(convention, convention)}
    if name == "layout":
        # With no format named, telling the layout and advising one are fuzzed too. The name is TIMIT's.
        path, seeds = folder / "sx1.txt", [text.encode() for _, text, *_ in BUILT_IN.values()]
    elif name in SAMPLE_NAMES:
        path, seeds = folder / SAMPLE_NAMES[name], [SAMPLES[SAMPLE_NAMES[name]].encode()]
    else:
        files = written_seeds(name, folder / "written")
        path = (folder / "written" if name == "kaldi" else folder) / NAMES.get(name, files[0].name)
        seeds = [file.read_bytes() for file in files]
        # Other conventions refuse ISIP's markup.
        seeds += [re.sub(rb"\[[^]\s]*\]|_1\b|[{}]|<._aside>", b"", seed) for seed in seeds]
    if name not in ("layout", "whisper"):
        options["format"] = name
    seeds += [seed.encode() for seed in MORE_SEEDS.get(name, ())]
    return path, with_markup(seeds), transcripts(options, path)


def own_layout(path):
    """The input's first line is a pattern, and the rest is read by it."""
    pattern, _, text = path.read_bytes().partition(b"\n")
    (laid_out := path.with_name("laid-out.txt")).write_bytes(text)
    transcripts({"convention": "isip", "layout": pattern.decode(errors="replace")}, laid_out)()


def pattern_target(path):
    layouts = (each.layout for each in built_in() if each.layout.name in BUILT_IN)
    seeds = [f"{each.pattern.shown}\n{BUILT_IN[each.name][1]}".encode() for each in layouts]
    return path, seeds, lambda: own_layout(path)


def decode(path):
    with open_audio(path) as decoder:
        for _ in decoder.blocks(65_536):
            pass


def audio_seeds(folder):
    import soundfile

    for kind in ("wav", "nist", "flac", "ogg"):
        soundfile.write(folder / f"seed.{kind}", [0.0, 0.5, -0.5] * 100, 8000)
        yield (folder / f"seed.{kind}").read_bytes()


def target(name, folder):
    """The file to write each input to, some inputs to start from, and the function to run."""
    path, workspace = folder / "input.txt", Workspace({})
    if name == "layout-pattern":
        return pattern_target(path)
    if name.startswith("format:"):
        reader, _, convention = name.removeprefix("format:").partition("+")
        return format_target(reader, convention or "isip", folder)
    if name in DECLARED or name in installed().definitions:
        convention = DECLARED.get(name, name)
        seeds = [MARKUP.encode(), *(token.encode() for token in MARKUP.split())]
        return path, seeds, transcripts({"convention": convention, "format": "plain"}, path)
    if name == "baseline":
        conventions.write_baseline(CALL, path)
        return path, [path.read_bytes()], lambda: Baseline.read(path)
    if name == "audio":
        return path, list(audio_seeds(folder)), lambda: decode(path)
    seed, run = {
        "glm": ("scoring/spellings.glm", lambda: read_glm(path).filter("trn", "ref")(MARKUP)),
        "work-log": ("work-log.csv", lambda: read_work_log(*workspace.load(path), None, None, None)),
        "speakers": ("testset/train.txt", lambda: read_speaker_list(workspace.load(path)[0])),
    }[name]
    return path, [(EXAMPLES / seed).read_bytes()], run


def require_a_good_seed(path, seeds, run):
    """A target that refuses every input, such as a convention with no markup, could never fail."""
    refusals = []
    for seed in seeds:
        path.write_bytes(seed)
        try:
            run()
        except conventions.ConventionsError as error:
            refusals.append(error)
    if len(refusals) == len(seeds):
        sys.exit(f"every seed is refused: {refusals[0]}")
    print(f"{len(seeds) - len(refusals)} of {len(seeds)} seeds are read", flush=True)


def main():
    name, folder, *flags = sys.argv[1:]
    corpus, failures, scratch = (Path(folder, part) for part in ("corpus", "failures", "scratch"))
    shutil.rmtree(scratch, ignore_errors=True)
    for part in (corpus, failures, scratch):
        part.mkdir(parents=True, exist_ok=True)
    warnings.simplefilter("ignore")
    path, seeds, run = target(name, scratch)
    require_a_good_seed(path, seeds, run)
    for number, seed in enumerate(seeds):
        (corpus / f"seed-{number}").write_bytes(seed)

    def attempt(data):
        # Most changes break UTF-8, and would never reach the reader. A few inputs keep their bad bytes.
        is_raw = name == "audio" or len(data) % 16 == 0
        path.write_bytes(data := data if is_raw else data.decode(errors="ignore").encode())
        try:
            run()
        except Exception as error:
            ours = isinstance(error, conventions.ConventionsError)
            if not ours or "crashed" in str(error) or "not fixed" in str(error):
                place = traceback.extract_tb((error.__cause__ or error).__traceback__)[-1]
                saved = failures / f"{type(error).__name__}-{Path(place.filename).stem}-{place.lineno}"
                if not saved.exists() or len(data) < saved.stat().st_size:
                    saved.write_bytes(data)
                    saved.with_suffix(".log").write_text(traceback.format_exc(), errors="replace")

    atheris.Setup([sys.argv[0], str(corpus), f"-artifact_prefix={failures}/", *flags], attempt)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
