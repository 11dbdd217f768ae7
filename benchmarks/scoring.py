"""Time `conventions score` as a whole process, beside sclite, jiwer, kaldialign and werx.

python -m benchmarks.scoring [DATA] [--runs N]
"""

import random
import shutil
import sys
import tempfile
from pathlib import Path

import conventions
from benchmarks.measure import CONVENTIONS, Command, arguments, race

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


def write_tenfold(path: Path) -> Path:
    """Ten copies of a trn file, each with speakers of its own."""
    text, larger = path.read_text(encoding="utf-8"), path.with_stem(f"{path.stem}-tenfold")
    with open(larger, "w", encoding="utf-8") as file:
        file.writelines(text.replace("(sw", f"(copy{number}sw") for number in range(10))
    return larger


def sclite(reference: Path, hypothesis: Path) -> Command:
    ids = ["-i", "rm"] if reference.suffix == ".trn" else []
    files = ["-r", reference, reference.suffix[1:], "-h", hypothesis, hypothesis.suffix[1:]]
    return ["sctk", "sclite", *files, *ids, "-D", "-F", "-o", "sum", "stdout"]


def compare(title: str, files: list[Path], peers: list[str], runs: int) -> None:
    commands: dict[str, Command] = {"conventions score": [CONVENTIONS, "score", *files]}
    commands |= {
        name: [sys.executable, "-c", READ_PAIRS + PEERS[name], *files] for name in peers if name in PEERS
    }
    if "sclite" in peers and shutil.which("sctk"):
        commands["sclite"] = sclite(*files)
    costs = race(title, commands, runs)
    ours = costs.pop("conventions score")
    for name, theirs in costs.items():
        print(f"  ours takes {ours.wall / theirs.wall:.2f} of {name}'s wall time")


def main() -> None:
    options = arguments(__doc__)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_inputs(options.data, folder)
        for title, files, peers in (
            ("By id, with 12% errors", ["ref.trn", "hyp.trn"], [*PEERS, "sclite"]),
            ("STM with CTM", ["ref.stm", "hyp.ctm"], ["sclite"]),
            # sclite crashes on a pair of over 33,000 words.
            ("One pair of 50,000 words", ["long-ref.trn", "long-hyp.trn"], ["jiwer"]),
        ):
            compare(title, [folder / file for file in files], peers, options.runs)
        once = [folder / "ref.trn", folder / "hyp.trn"]
        sizes = {"the corpus": once, "ten times the corpus": list(map(write_tenfold, once))}
        commands = {size: [CONVENTIONS, "score", *files] for size, files in sizes.items()}
        race("Growth, by id", commands, options.runs)
    for reference in sorted((options.data / "samples/earnings21/reference").iterdir()):
        hypothesis = reference.parent.with_name("hypothesis") / f"{reference.stem}.ctm"
        compare(f"earnings21 call {reference.stem}", [reference, hypothesis], [], options.runs)


if __name__ == "__main__":
    main()
