"""ISIP's cross-validation: transcribers against a reference, counting significant errors only."""

from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Unpack

import numpy as np

from conventions.model.time import microseconds
from conventions.scoring.align.ragged import Ints, Ragged
from conventions.scoring.align.vocabulary import Vocabulary, WordIds
from conventions.scoring.compare import minor
from conventions.scoring.compare.boundaries import Boundaries, score_boundaries
from conventions.scoring.compare.disagreements import Disagreement, Origins, disagreements
from conventions.scoring.inputs.encoding import Encoded, Encoder
from conventions.scoring.inputs.files import Others, read_reference, thread_count
from conventions.scoring.inputs.transcript_set import TranscriptSet, speaker_name
from conventions.scoring.pairing.index import (
    ReferenceIndex,
    folded,
    has_utterance_ids,
    refuse_repeated_sides,
    some_of,
)
from conventions.scoring.pairing.pairing import Pairing, Pairs
from conventions.scoring.pairing.pieces import Pieces
from conventions.scoring.pairing.sides import Match, match_sides
from conventions.scoring.pairing.utterances import Paired
from conventions.scoring.results import Method, SystemScore
from conventions.settings.options import Options, PathName, Paths, as_paths
from conventions.settings.transcript import Transcript
from conventions.settings.workspace import Workspace
from conventions.support.errors import ConfigError, ContentError
from conventions.support.version import __version__

TOLERANCE = 0.2


@dataclass(frozen=True)
class Transcriber:
    score: SystemScore
    disagreements: list[Disagreement]
    boundaries: Boundaries | None
    """None unless both transcripts have timed utterances."""
    swapped: list[str]
    """The recordings whose sides are the other way round. They are compared as they should have been."""


@dataclass(frozen=True)
class Comparison:
    method: Method
    tolerance: float
    transcribers: list[Transcriber]
    warnings: list[str]
    left_out: list[str]


def compare(
    reference: Paths,
    others: Paths,
    *,
    other_format: str | None = None,
    other_convention: PathName | None = None,
    tolerance: float = TOLERANCE,
    **options: Unpack[Options],
) -> Comparison:
    """Compare each file or folder of `others`, as one transcriber, with the files of `reference`."""
    if not 0 <= tolerance <= 60:
        raise ConfigError(f"the tolerance is {tolerance} seconds, but should be from 0 to 60")
    workspace = Workspace(options)
    reference, others = as_paths(reference), as_paths(others)
    ours = read_reference(workspace, reference, others)
    outside = Others(workspace, other_format, other_convention, False, "--other-format")

    def open_other(path: str) -> Transcript:
        # Colleagues share the reference's convention, unless their format implies one of its own.
        transcript, first = outside.open(path), ours.transcripts[0]
        if not other_convention and (
            not transcript.document.convention or transcript.format.name == first.format.name
        ):
            return transcript.in_convention(first.convention)
        return transcript

    validator = _Validator(ours, thread_count(options), microseconds(tolerance))
    transcribers = [
        validator.judge(name, TranscriptSet(list(map(open_other, files)), files.left_out))
        for name, files in outside.systems(others)
    ]
    return Comparison(
        Method(__version__, minor.STYLE.name), tolerance, transcribers, validator.warnings, validator.left_out
    )


class _Validator:
    def __init__(self, reference: TranscriptSet, jobs: int, tolerance: int) -> None:
        self._jobs, self._tolerance = jobs, tolerance
        self._encoder, self._directory = Encoder(minor.STYLE), ReferenceIndex(reference)
        self._reference = self._encoder.encode(reference, "ref")
        self.warnings, self.left_out = reference.notes(), reference.left_out.lines("of the reference")

    def judge(self, name: str, side: TranscriptSet) -> Transcriber:
        other = self._encoder.encode(side, "hyp")
        pieces = Pieces(other, sharing=False)
        pairing = Pairing(self._reference, side, pieces)
        matches = self._claim(name, other, pairing)
        score, found = self._score(name, other, pieces, pairing.pairs(only_present=True))
        ours = self._reference.side.tiers
        sides = [([ours[n] for n in match.ours], [side.tiers[n] for n in match.theirs]) for match in matches]
        swapped = sorted({ours[match.ours[0]].recording for match in matches if match.swapped})
        self.warnings += side.notes()
        self.left_out += side.left_out.lines(f"of {name}")
        self.warnings += [
            f"{name}: the sides of {each} are swapped, so they are compared crosswise" for each in swapped
        ]
        return Transcriber(score, found, score_boundaries(sides, self._tolerance), swapped)

    def _claim(self, name: str, other: Encoded, pairing: Pairing) -> list[Match]:
        ours, theirs, directory = self._reference.side, other.side, self._directory
        if _pair_by_id(ours, theirs, directory):
            pairing.claim_all(directory)
            matches = [Match(pairing.cover_tiers(), list(range(len(theirs.tiers))))]
        else:
            refuse_repeated_sides(theirs)
            matches = match_sides(self._reference, other, directory)
            for match in matches:
                pairing.claim(ours.rows(match.ours), theirs.rows(match.theirs), merged=False)
        if not matches:
            raise ContentError(
                f"{name} has none of the reference's sides, which are {directory.known(by_id=False)}"
            )
        for side, matched, problem in (
            (theirs, {n for match in matches for n in match.theirs}, f"the reference lacks {name}'s"),
            (ours, {n for match in matches for n in match.ours}, f"{name} lacks the reference's"),
        ):
            if left := [
                speaker_name(tier) for n, tier in enumerate(side.tiers) if len(tier) and n not in matched
            ]:
                self.warnings.append(f"not compared, since {problem} {some_of(left)}")
        return matches

    def _score(
        self, name: str, other: Encoded, pieces: Pieces, pairs: Pairs
    ) -> tuple[SystemScore, list[Disagreement]]:
        paired = Paired.of(self._reference, other, pieces, pairs)
        (ours, our_growth), (theirs, their_growth) = _forgiving(self._encoder.ids, paired)
        vocabulary = Vocabulary(self._encoder.ids, minor.MINOR_PAIRS)
        alignment = replace(paired, reference=ours, hypothesis=theirs).align(vocabulary, self._jobs)
        score = SystemScore(name, alignment, paired.headings, [], None)
        origins = (
            Origins.of(self._reference, pairs.rows.values, our_growth),
            Origins.of(other, pairs.pieces.values, their_growth),
        )
        return score, list(disagreements(score, *origins))


def _pair_by_id(ours: TranscriptSet, theirs: TranscriptSet, directory: ReferenceIndex) -> bool:
    """Whether they have the reference's utterances, which no times show to be cut otherwise."""
    if all(any(tier.timed for tier in side.tiers) for side in (ours, theirs)) or not len(theirs):
        return False
    if not all(map(has_utterance_ids, theirs.tiers)):
        # Each file may be named after an utterance.
        return all(tier.recording.casefold() in directory.rows_by_id for tier in theirs.tiers)
    if not any(map(has_utterance_ids, ours.tiers)):
        return all(map(directory.tiers_named, theirs.ids))
    return directory.rows_by_id.keys() >= set(folded(theirs.ids)) or not any(
        tier.recording for tier in theirs.tiers
    )


def _forgiving(ids: WordIds, paired: Paired) -> list[tuple[Ragged, Ints]]:
    """Each side with alternatives for minor differences, and how many places each word now takes."""
    sides, spellings = (paired.reference, paired.hypothesis), np.array(list(ids), object)
    rows: tuple[list[list[int]], ...] = [], []
    for first, stop in pairwise(paired.blocks.tolist()):
        words = [spellings[side.values[side.bounds[first] : side.bounds[stop]]].tolist() for side in sides]
        for found, own, others in zip(rows, words, reversed(words), strict=True):
            offered = minor.alternatives(own, others)
            numbered = {
                word: [ids[each] for each in offered.get(word, [word])] for word in dict.fromkeys(own)
            }
            found += map(numbered.__getitem__, own)
    grown = map(Ragged.from_lists, rows)
    return [(each.joined(side.bounds), each.lengths) for each, side in zip(grown, sides, strict=True)]
