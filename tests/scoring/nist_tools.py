"""Run NIST's own programs, and read what they print."""

import random
import re
import shutil
import subprocess

import pytest

from conventions.scoring.align.aligner import align
from conventions.scoring.align.ragged import Ragged
from conventions.scoring.align.vocabulary import Vocabulary, WordIds

needs_sctk = pytest.mark.skipif(not shutil.which("sctk"), reason="NIST's sctk is not installed")


def sctk(*arguments, **options):
    return subprocess.run(
        ["sctk", *map(str, arguments)], capture_output=True, errors="replace", check=True, **options
    )


def sclite(reference, hypothesis, *flags):
    """For each utterance, its attributes and its steps as (edit, reference word, hypothesis word)."""
    kinds = ("stm", "ctm") if hypothesis.suffix == ".ctm" else ("trn", "trn", "-i", "rm")
    arguments = ["-r", reference, kinds[0], "-h", hypothesis, *kinds[1:], "-D", "-F", "-o", "sgml", "stdout"]
    run = sctk("sclite", *arguments, *flags)
    paths = []
    for attributes, body in re.findall(r"<PATH (.*?)>\n(.*?)</PATH>", run.stdout, re.DOTALL):
        steps = re.findall(r'(?:^|:)([CSDI]),(?:"([^"]*)")?,(?:"([^"]*)")?', body)
        paths.append((dict(re.findall(r'(\w+)="([^"]*)"', attributes)), steps))
    return paths


def edits_of(steps):
    return "".join(step[0] for step in steps)


def write_trn(path, texts):
    path.write_text("".join(f"{text} (s-{number})\n" for number, text in enumerate(texts)), encoding="utf-8")
    return path


def random_texts(seed, count, *, empty_choice, longest=9):
    """Texts from a tiny vocabulary, with optional words, fragments and nested alternations."""
    chance = random.Random(seed)

    def word():
        text = chance.choice(["a", "b", "ab", "ba", "abb"] * 3 + ["a-", "ab-", "-b", "-bb", "-a-"])
        return f"({text})" if chance.random() < 0.15 else text

    def item(depth):
        if depth > 1 or chance.random() > 0.15:
            return word()
        return "{ " + " / ".join(branch(depth + 1) for _ in range(chance.randint(2, 3))) + " }"

    def branch(depth):
        if empty_choice and chance.random() < 0.25:
            return "@"
        return " ".join(item(depth) for _ in range(chance.randint(1, 2)))

    return [" ".join(item(0) for _ in range(chance.randint(0, longest))) for _ in range(count)]


def aligned(references, hypotheses, pairs=()):
    """Our alignment of texts that are already words in NIST's syntax."""
    ids = WordIds()
    sides = [[[ids[word] for word in text.split()] for text in side] for side in (references, hypotheses)]
    return align(Vocabulary(ids, pairs), *map(Ragged.from_lists, sides))
