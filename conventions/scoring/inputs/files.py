"""Opening the reference and what is scored against it, each in its own format and convention."""

import os
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from conventions.extension.convention import Definition
from conventions.extension.format import Reading
from conventions.scoring.inputs.transcript_set import TranscriptSet
from conventions.settings.config import Config
from conventions.settings.discovery import STANDARD_INPUT, Found
from conventions.settings.options import Options, PathName
from conventions.settings.transcript import Transcript
from conventions.settings.workspace import Workspace
from conventions.support.errors import ContentError, ConventionsError, ReadError
from conventions.support.parallel import usable_cores

HYPOTHESIS_COLUMN = "hypothesis"


def thread_count(options: Options) -> int:
    return min(options.get("jobs", 1) or usable_cores(), usable_cores())


def read_reference(workspace: Workspace, paths: list[PathName], others: list[PathName]) -> TranscriptSet:
    if (paths + others).count(STANDARD_INPUT) > 1:
        raise ConventionsError("standard input can be only one of the transcripts")
    files = workspace.find(paths).require_no_guess()
    side = TranscriptSet(list(map(workspace.open, files)), files.left_out)
    if not len(side):
        names = ", ".join(map(str, paths))
        raise ContentError(f"{names}: the reference has no utterances")
    return side


def same_column_warnings(reference: TranscriptSet, hypothesis: TranscriptSet) -> list[str]:
    """For a table that may hold both sides, if the recogniser's column was not found."""
    ours, theirs = reference.transcripts[0], hypothesis.transcripts[0]
    if ours.document.path != theirs.document.path or "other columns" not in ours.format.holds:
        return []
    if any(one.text != other.text for one, other in zip(ours.document, theirs.document, strict=False)):
        return []
    return [
        f"{ours.document.path}: both sides have the same text; if another column holds the hypothesis,"
        f" name it with --column {HYPOTHESIS_COLUMN}=HEADING"
    ]


class _Outsiders(Workspace):
    """For files from elsewhere, which a project's settings for its own transcripts do not describe."""

    def __init__(self, options: Options, are_recognisers: bool) -> None:
        super().__init__(options)
        self._are_recognisers = are_recognisers

    def _read_definition(self, config: Config, implied: str) -> Definition:
        definition = super()._read_definition(config, implied)
        if self._are_recognisers and definition.brackets.hold == "either":
            # What a recogniser prints cannot be corrected, so what may be speech is scored as speech.
            return definition._replace(brackets=definition.brackets._replace(hold="speech"))
        return definition

    def _config_in(self, folder: str) -> Config:
        config = super()._config_in(folder)
        config.format, config.convention, config.exclude = "", None, ()
        if self._are_recognisers:
            # A recogniser's `[laughter]` is no slip in the project's `<laugh>`. A transcriber's is.
            config.layer = config.layer._replace(tags=())
        return config

    def _reading_for(self, path: Path) -> Reading:
        reading = super()._reading_for(path)
        columns = dict(reading.columns)
        if HYPOTHESIS_COLUMN in columns:
            columns["text"] = columns[HYPOTHESIS_COLUMN]
        return reading._replace(is_hypothesis=True, columns=columns)


class Others:
    """Reads hypotheses. Of the reference's options, `convention` does not apply to them, and `format`
    applies only where a file's name does not give its format."""

    def __init__(
        self,
        home: Workspace,
        format: str | None,
        convention: PathName | None,
        are_recognisers: bool,
        format_flag: str,
    ) -> None:
        own = home.options.copy()
        own.pop("convention", None)
        shared_format = own.pop("format", None)
        if convention is not None:
            own["convention"] = convention
        if format is not None:
            own["format"] = format
        self._format_flag = format_flag
        self._named = self._unnamed = _Outsiders(own, are_recognisers)
        if shared_format and not format:
            self._unnamed = _Outsiders(own | {"format": shared_format}, are_recognisers)

    def open(self, path: str) -> Transcript:
        workspace = self._named if self._named.chooser.by_name(os.path.basename(path)) else self._unnamed
        try:
            return workspace.open(path)
        except ReadError as error:
            raise ReadError(
                error.path, error.cause.replace("--format", self._format_flag), error.line
            ) from None

    def systems(self, paths: list[PathName]) -> Iterator[tuple[str, Found]]:
        """Each path is one system, called by its file name unless another shares that."""
        given = [os.fspath(path) for path in paths]
        names = ["stdin" if path == STANDARD_INPUT else Path(path).name or path for path in given]
        shared, seen = Counter(names), Counter[str]()
        for path, name in zip(given, names, strict=True):
            seen[path] += 1
            again = f" ({seen[path]})" if seen[path] > 1 else ""
            yield (name if shared[name] == 1 else path + again), self._named.find(path).require_no_guess()
