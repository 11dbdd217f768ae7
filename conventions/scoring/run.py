"""Scoring recognisers against a reference."""

import os
from dataclasses import replace
from itertools import combinations
from pathlib import Path
from typing import Unpack

from conventions.model.left_out import UTTERANCE
from conventions.normalizing.glm import read_glm
from conventions.normalizing.run import Styler
from conventions.scoring.align.vocabulary import Vocabulary
from conventions.scoring.inputs.encoding import Encoder
from conventions.scoring.inputs.files import Others, read_reference, same_column_warnings, thread_count
from conventions.scoring.inputs.homophones import HESITATION_PAIRS, read_homophones
from conventions.scoring.inputs.transcript_set import TranscriptSet
from conventions.scoring.pairing.index import ReferenceIndex, some_of
from conventions.scoring.pairing.pairing import Pairing
from conventions.scoring.pairing.pieces import Pieces
from conventions.scoring.pairing.utterances import Paired
from conventions.scoring.results import Method, Score, SystemScore
from conventions.scoring.significance import significance
from conventions.scoring.unmatchable import unmatchable_warnings
from conventions.settings.options import Options, PathName, Paths, as_paths
from conventions.settings.workspace import Workspace
from conventions.support.errors import ConfigError, ContentError
from conventions.support.terminal import counted
from conventions.support.version import __version__


def score(
    reference: Paths,
    hypotheses: Paths,
    *,
    style: PathName | None = None,
    hyp_format: str | None = None,
    hyp_convention: PathName | None = None,
    glm: PathName | None = None,
    homophones: PathName | None = None,
    characters: bool = False,
    only_present: bool = False,
    **options: Unpack[Options],
) -> Score:
    """Score each file or folder of `hypotheses`, as one system, against the files of `reference`."""
    if characters and homophones:
        raise ConfigError("homophones are words, so they cannot be combined with scoring by characters")
    workspace, jobs = Workspace(options), thread_count(options)
    others = Others(workspace, hyp_format, hyp_convention, True, "--hyp-format")
    reference, hypotheses = as_paths(reference), as_paths(hypotheses)
    ours = read_reference(workspace, reference, hypotheses)
    first = ours.transcripts[0]
    encoding = first.reading.encoding
    chosen = Styler(workspace, style).style(first.config)
    pairs = [] if chosen.verbatim else list(HESITATION_PAIRS)
    pairs += read_homophones(Path(homophones), encoding, chosen.apostrophe) if homophones else []
    lexicon = first.convention.lexicon if first.convention.definition.lexicons and not characters else None

    mapping = read_glm(glm, encoding) if glm else None
    encoder = Encoder(chosen, mapping, digits=characters)
    directory, encoded = ReferenceIndex(ours), encoder.encode(ours, "ref")
    systems, warnings, left_out = {}, ours.notes(), ours.left_out.lines("of the reference")
    for name, files in others.systems(hypotheses):
        side = TranscriptSet(list(map(others.open, files)), files.left_out)
        hypothesis = encoder.encode(side, "hyp")
        pieces = Pieces(hypothesis, sharing=bool(glm))
        pairing = Pairing(encoded, side, pieces)
        pairing.claim_all(directory)
        systems[name] = paired = Paired.of(encoded, hypothesis, pieces, pairing.pairs(only_present))
        if only_present and not len(paired.reference):
            raise ContentError(f"{name} has none of the reference's utterances, so there is nothing to score")
        side.left_out[UTTERANCE, "of the reference, which it lacks"] += pairing.absent() * only_present
        left_out += side.left_out.lines(f"of {name}")
        warnings += side.notes() + pairing.notes + same_column_warnings(ours, side)
        warnings += unmatchable_warnings(mapping, encoder.ids, encoded, side)

    if characters:
        spelled = encoder.ids.characters()
        for name, each in systems.items():
            systems[name] = replace(
                each, reference=each.reference.expanded(spelled), hypothesis=each.hypothesis.expanded(spelled)
            )
    vocabulary = Vocabulary(encoder.ids, pairs)
    scores = [
        SystemScore(name, each.align(vocabulary, jobs), each.headings, each.missing(), lexicon)
        for name, each in systems.items()
    ]
    warnings += [_missing_warning(system) for system in scores if system.missing]
    used = [None if path is None else os.fspath(path) for path in (glm, homophones)]
    tests = [test for pair in combinations(scores, 2) for test in significance(*pair)]
    return Score(
        Method(__version__, chosen.name, characters, only_present, *used), scores, tests, warnings, left_out
    )


def _missing_warning(system: SystemScore) -> str:
    return (
        f"{system.name} lacks {counted(len(system.missing), 'utterance')} of the reference:"
        f" {some_of(system.missing)}. Missing words count as deletions, unless you use --only-present"
    )
