"""How fast each format is checked, beside the isip format; and TextGrid reading beside praatio's."""

import json
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import conventions
from benchmarks.measure import CONVENTIONS, arguments, race

_SUFFIXES = {"stm": ".stm", "ctm": ".ctm", "trn": ".trn", "text": ".txt", "jsonl": ".jsonl", "table": ".csv"}
_FOLDERS = ("textgrid", "eaf", "kaldi", "turns", "plain")
_CALLS = 400

_OUR_READER = """
import sys
from conventions.settings.workspace import Workspace
workspace = Workspace({})
for path in workspace.find(sys.argv[1]):
    workspace.open(path)
"""
_PRAATIO = """
import pathlib, sys
from praatio import textgrid
for path in pathlib.Path(sys.argv[1]).iterdir():
    textgrid.openTextgrid(str(path), includeEmptyIntervals=True)
"""


def _write_formats(corpus: Path, scratch: Path) -> dict[str, list[object]]:
    """The same calls in each format, with the arguments that read them."""
    calls = sorted(corpus.glob("*/*/"))[:_CALLS]
    # Word files are left behind, since no other format has them to check.
    (isip := scratch / "isip").mkdir()
    for path in (path for call in calls for path in call.glob("*-trans.text")):
        shutil.copy(path, isip)
    inputs: dict[str, list[object]] = {"isip": [isip]}
    for format in (*_SUFFIXES, *_FOLDERS):
        output = f"{scratch / format}{_SUFFIXES.get(format, '/')}"
        conventions.convert(calls if format == "ctm" else isip, output, to=format)
        inputs[format] = [output, "--format", format]

    with (scratch / "clips.jsonl").open("w", encoding="utf-8") as clips:
        for record in map(json.loads, (scratch / "jsonl.jsonl").read_text("utf-8").splitlines()):
            clip = {"audio_filepath": f"{record['id']}.wav", "duration": record["duration"]}
            print(json.dumps(clip | {"text": record["text"]}), file=clips)
    return inputs | {"jsonl, a clip on each line": [scratch / "clips.jsonl"]}


def main() -> None:
    options = arguments(__doc__)
    corpus = options.data / "switchboard"
    with TemporaryDirectory() as scratch:
        inputs = _write_formats(corpus, Path(scratch))
        check = [CONVENTIONS, "check", "--convention", "isip", "--lexicon", corpus / "sw-ms98-dict.text"]
        commands = {name: [*check, "--jobs", 1, "--statistics", *each] for name, each in inputs.items()}
        race(
            f"Checking the same {_CALLS} calls in each format (the aim is 3× or less)", commands, options.runs
        )
        grids = inputs["textgrid"][0]
        readers = {"conventions": _OUR_READER, "praatio": _PRAATIO}
        commands = {name: [sys.executable, "-c", script, grids] for name, script in readers.items()}
        race("Reading their TextGrids (the aim is 2× or more for praatio)", commands, options.runs)


if __name__ == "__main__":
    main()
