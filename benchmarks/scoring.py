"""Time `conventions score` as a whole process, beside sclite, jiwer, kaldialign and werx.

python -m benchmarks.scoring [DATA] [--runs N]
"""

import argparse
import os
import random
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import conventions

CONVENTIONS = [sys.executable, "-m", "conventions"]

# Each peer gets the least that a user could write: read both files, pair by id, print the rate.
READ_PAIRS = """
import sys
def read(path):
    with open(path, encoding="utf-8") as file:
        return {name: text for text, _, name in (line.rpartition("(") for line in file)}
references, hypotheses = map(read, sys.argv[1:])
references, hypotheses = list(references.values()), [hypotheses[name] for name in references]
"""
PEERS = {
    "jiwer": "import jiwer; print(jiwer.wer(references, hypotheses))",
    "kaldialign": "from kaldialign import edit_distance\n"
    "print(sum(edit_distance(r.split(), h.split(), True)['total'] for r, h in zip(references, hypotheses)))",
    "werx": "import werx; print(werx.wer(references, hypotheses))",
}

# A process inherits the peak memory of its parent, so a small one starts each command and reports on it.
LAUNCHER = """
import os, subprocess, sys, time
started = time.perf_counter()
child = subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL)
_, status, usage = os.wait4(child.pid, 0)
print(time.perf_counter() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)
sys.exit(bool(status))
"""


def measure(command: list[object], runs: int) -> tuple[float, float, float]:
    """The wall seconds, processor seconds and peak megabytes of the fastest run."""
    results = []
    for _ in range(runs):
        run = subprocess.run(
            [sys.executable, "-c", LAUNCHER, *map(str, command)], capture_output=True, text=True
        )
        if run.returncode:
            raise SystemExit(f"{command} failed:\n{run.stderr}")
        wall, processor, megabytes = map(float, run.stdout.split())
        results.append((wall, processor, megabytes))
    return min(results)


def misheard(words: list[str], vocabulary: list[str], chance: random.Random) -> list[str]:
    """7% substitutions, 3% deletions and 2% insertions."""
    heard = []
    for word in words:
        draw = chance.random()
        if draw < 0.07:
            heard.append(chance.choice(vocabulary))
        elif draw >= 0.10:
            heard += [word, chance.choice(vocabulary)] if draw < 0.12 else [word]
    return heard


def write_inputs(data: Path, folder: Path) -> None:
    """Switchboard in the snor style, with seeded errors: as trn, as STM with CTM, and as one long pair."""
    utterances = [each for each in conventions.normalize(data / "switchboard") if each.text]
    references = [each.text.split() for each in utterances]
    vocabulary, chance = [word for words in references for word in words], random.Random(1)
    hypotheses = [misheard(words, vocabulary, chance) for words in references]
    for name, texts in ("ref", references), ("hyp", hypotheses):
        lines = (f"{' '.join(words)} ({each.id})\n" for each, words in zip(utterances, texts, strict=True))
        (folder / f"{name}.trn").write_text("".join(lines), encoding="utf-8")
    long = vocabulary[:50_000]
    for name, words in ("long-ref", long), ("long-hyp", misheard(long, vocabulary, chance)):
        (folder / f"{name}.trn").write_text(f"{' '.join(words)} (long-1)\n", encoding="utf-8")
    with (
        open(folder / "ref.stm", "w", encoding="utf-8") as stm,
        open(folder / "hyp.ctm", "w", encoding="utf-8") as ctm,
    ):
        for each, words in zip(utterances, hypotheses, strict=True):
            side, step = (
                f"{each.speaker[:-1]} {each.speaker[-1]}",
                (each.end - each.start) / max(len(words), 1),
            )
            stm.write(f"{side} {each.speaker} {each.start:.3f} {each.end:.3f} {each.text}\n")
            ctm.writelines(
                f"{side} {each.start + n * step:.2f} {step:.2f} {word}\n" for n, word in enumerate(words)
            )
    print(f"{len(vocabulary):,} words in {len(utterances):,} utterances")


def sclite(reference: Path, hypothesis: Path) -> list[object]:
    ids = ["-i", "rm"] if reference.suffix == ".trn" else []
    files = ["-r", reference, reference.suffix[1:], "-h", hypothesis, hypothesis.suffix[1:]]
    return ["sctk", "sclite", *files, *ids, "-D", "-F", "-o", "sum", "stdout"]


def race(title: str, arguments: list[object], peers: dict[str, list[object]], runs: int) -> None:
    print(f"\n{title}")
    ours = measure([*CONVENTIONS, "score", *arguments], runs)
    print("  conventions  {:7.2f} s wall {:7.2f} s CPU {:6.0f} MB".format(*ours))
    for name, command in peers.items():
        if not shutil.which(str(command[0])):
            print(f"  {name:12} not installed")
            continue
        theirs = measure(command, 1 if name == "sclite" else runs)
        figures = "{:7.2f} s wall {:7.2f} s CPU {:6.0f} MB".format(*theirs)
        print(f"  {name:12} {figures}   ours is {ours[0] / theirs[0]:.2f} of its wall time")


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, default=os.environ.get("CONVENTIONS_TEST_DATA"))
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args(arguments or [])
    if options.data is None:
        parser.error("name the folder that holds switchboard/ and samples/, or set CONVENTIONS_TEST_DATA")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_inputs(options.data, folder)

        def python_peers(*files: Path) -> dict[str, list[object]]:
            return {name: [sys.executable, "-c", READ_PAIRS + code, *files] for name, code in PEERS.items()}

        trn, timed = (folder / "ref.trn", folder / "hyp.trn"), (folder / "ref.stm", folder / "hyp.ctm")
        race("By id, 12% errors", [*trn], {"sclite": sclite(*trn), **python_peers(*trn)}, options.runs)
        race("STM with CTM", [*timed], {"sclite": sclite(*timed)}, options.runs)
        # sclite crashes on this pair, and kaldialign and werx fill a table of 2.5 billion cells.
        long = folder / "long-ref.trn", folder / "long-hyp.trn"
        race("One pair of 50,000 words", [*long], {"jiwer": python_peers(*long)["jiwer"]}, options.runs)
    for reference in sorted((options.data / "samples/earnings21/reference").iterdir()):
        hypothesis = reference.parent.with_name("hypothesis") / f"{reference.stem}.ctm"
        race(f"earnings21 call {reference.stem}", [reference, hypothesis], {}, options.runs)


if __name__ == "__main__":
    main(sys.argv[1:])
