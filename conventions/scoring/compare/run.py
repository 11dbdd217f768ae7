"""Comparing transcribers with a reference."""

from dataclasses import dataclass
from typing import Unpack

from conventions.model.time import microseconds
from conventions.normalizing.run import Styler
from conventions.normalizing.wording import Wording
from conventions.scoring.compare.boundaries import Boundaries, score_boundaries
from conventions.scoring.compare.disagreements import Disagreement, disagreements
from conventions.scoring.compare.minor import MinorDifferences
from conventions.scoring.inputs.encoding import Encoder
from conventions.scoring.inputs.transcript_set import read_reference, read_systems
from conventions.scoring.pairing.index import ReferenceIndex
from conventions.scoring.pairing.pairing import Pairing
from conventions.scoring.results import Method, SystemScore
from conventions.settings.options import Options, PathName, Paths, as_paths
from conventions.settings.transcript import Transcript
from conventions.settings.workspace import Workspace
from conventions.support.errors import ConfigError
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
    """What `compare` returns: a `Transcriber` for each path after the reference."""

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
    """Compare each file or folder of `others`, as one transcriber, with the files of `reference`.

    `other_format` and `other_convention` are the transcribers' own, if they differ from the reference's.
    Returns each one's significant errors, and its boundaries that are over `tolerance` seconds from the
    reference's. Raises `ReadError` for a file that cannot be read, `ConfigError` for a bad option, and
    `ContentError` for markup that has no meaning or transcripts that cannot be paired with the reference.
    """
    if not 0 <= tolerance <= 60:
        raise ConfigError(f"the tolerance is {tolerance} seconds, but should be from 0 to 60")
    workspace, others = Workspace(options), as_paths(others)
    outside = workspace.for_outside_files(
        other_format, other_convention, "--other-format", is_recogniser=False
    )
    references = read_reference(workspace, as_paths(reference), others)
    first = references.transcripts[0]

    def open_other(path: str) -> Transcript:
        # Colleagues share the reference's convention, unless their format implies one of its own.
        transcript = outside.open(path)
        has_own = transcript.document.convention and transcript.format.name != first.format.name
        return transcript if other_convention or has_own else transcript.in_convention(first.convention)

    style = Styler(workspace, workspace.defaults["comparison style"]).style(first.config)
    encoder = Encoder(Wording(style, by_people=True))
    index, encoded = ReferenceIndex(references), encoder.encode(references, "ref")
    minor = MinorDifferences(encoder.spellings)
    transcribers, warnings, left_out = [], references.notes, references.left_out.lines("of the reference")
    for name, transcripts in read_systems(outside, others, open_other):
        other = encoder.encode(transcripts, "hyp")
        pairing = Pairing(index, encoded, other)
        matches = pairing.by_speaker(name)
        pairs = minor.forgiven(pairing.utterances(only_present=True).reconciled(encoder), encoder.ids)
        alignment = pairs.align(encoder.vocabulary(style.matching_pairs()))
        score = SystemScore(name, alignment, pairs.headings, [], None, pairs.origins)
        found = disagreements(score, *pairs.origins)
        boundaries = score_boundaries(references, transcripts, matches, microseconds(tolerance))
        swapped = sorted({references.tiers[each.reference[0]].recording for each in matches if each.swapped})
        transcribers.append(Transcriber(score, list(found), boundaries, swapped))
        left_out += transcripts.left_out.lines(f"of {name}")
        warnings += pairing.warnings + transcripts.notes
        warnings += [
            f"{name}: the sides of {each} are swapped, so they are compared crosswise" for each in swapped
        ]
    return Comparison(Method(__version__, style.name), tolerance, transcribers, warnings, left_out)
