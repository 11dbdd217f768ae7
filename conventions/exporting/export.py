"""From input files to one output, which is a stream, a file or a folder."""

import os
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from conventions.exporting.ids import IdSeries, UsedIds, distinct_ids
from conventions.exporting.rows import PAUSE, by_recording, require_current_words, with_utterances
from conventions.extension.format import Files, Format, Holds, Tell, Writer
from conventions.extension.format_checks import as_text, is_writable, own_methods
from conventions.io.outputs import refuse_inputs, writing_outputs
from conventions.io.seals import is_intact
from conventions.model.document import Document
from conventions.model.identity import Recording, distinct_names
from conventions.model.left_out import LeftOut
from conventions.model.source import Source
from conventions.model.tier import WordTier
from conventions.model.time import show_time
from conventions.settings.discovery import Found
from conventions.settings.options import PathName, Paths, as_paths
from conventions.settings.transcript import Transcript
from conventions.settings.workspace import Workspace
from conventions.support.errors import ConfigError, ContentError, ConventionsError, ReadError
from conventions.support.inputs import add_inputs
from conventions.support.parallel import Jobs, ordered_map
from conventions.support.progress import no_progress
from conventions.support.terminal import counted, some_of
from conventions.support.writing import Drafts

_JOINED = f"timed words are joined into utterances, cut at pauses of {show_time(PAUSE)}"
_DEVICE = r"(?i)(?:con|prn|aux|nul|com\d|lpt\d) *(?:\.|$)"

Prepare = Callable[[Transcript, "Target"], tuple[Document, Sequence[str]]]
"""Gives what is to be written, and notes on it. It must pickle."""


class Target:
    """The format to write, and where. With no `output`, that is a stream."""

    def __init__(self, workspace: Workspace, to: str, output: PathName | None) -> None:
        self.workspace, self.format = workspace, workspace.format(to)
        self.path = None if output in (None, "-") else Path(output)
        if not is_writable(type(self.format)):
            others = own_methods(type(self.format))
            hint = others and f", having no method `write`{others}"
            raise ConfigError(f"the {to} format can be read but not written{hint}")
        self.files = self.format.writer.files_of(self.format)
        self.writer = self.format.writer(self.format, self.path, self._is_folder(os.fspath(output or "")))

    def part(self, document: Document) -> Any:
        """What the writer makes of a document."""
        part = self.writer.write(document)
        return next(as_text(self.format, [part])) if type(self.writer) is Writer else part

    def joined(self, parts: Iterable[tuple[str, Any]]) -> Iterator[str]:
        return as_text(self.format, self.writer.join(part for _, part in parts))

    def _is_folder(self, typed: str) -> bool:
        files, path = self.files, self.path
        if files is Files.FOLDER and path is None:
            raise ConfigError(f"the {self.format.name} format is a folder; name one with -o")
        if path is None or files is Files.FOLDER:
            return path is not None
        if path.exists():
            return path.is_dir()
        return typed.endswith(("/", os.sep)) or (files is not Files.ANY and not path.suffix)


class Written(NamedTuple):
    """What `convert` or `write_normalized` wrote."""

    files: list[Path]
    notes: list[str]
    """What was left out, what could not be carried over, and each place that a person should look at."""


class Result(NamedTuple):
    """What one input gives."""

    name: str
    part: Any
    """What the writer made of it; or its document, if that must wait for its recording's other files."""
    ids: IdSeries
    notes: Sequence[str]
    left_out: LeftOut
    utterances: int


class Export:
    """One bad input does not stop the others from being tried, but it stops the output from being saved."""

    replaces_companions = False
    """Whether the output may be an input's word file."""

    def __init__(self, target: Target, prepare: Prepare, verb: str) -> None:
        self.target, self._prepare, self._verb = target, prepare, verb
        self._errors: list[ConventionsError] = []
        self._names: dict[str, str] = {}

    def save(self, paths: Paths, tell: Tell, force: bool = False) -> list[Path]:
        """Write the output, and give its files."""
        target, writer, files = self.target, self.target.writer, self.target.workspace.find(paths)
        if target.path is None:
            raise ConfigError("name a file or folder to write")
        kind = f"{self._verb} {target.format.name}"
        if earlier := _earlier_output(files, as_paths(paths), target.path, kind):
            tell(f"{target.path} is this command's earlier output, so it is not read")
            files = Found((file for file in files if file not in earlier), files.skipped)
        add_inputs(files)
        refuse_inputs([target.path])
        parts = self._parts(files, tell)
        with writing_outputs(kind, force) as drafts:
            if writer.is_folder:
                saved = _draft_folder(drafts, target.path, writer.folder(parts, tell), target.format)
            else:
                saved = [target.path]
                drafts.write(target.path, map(str.encode, target.joined(parts)))
            # An input's companions, such as its word file, are inputs even if they were not needed.
            if not self.replaces_companions:
                refuse_inputs([change.path for change in drafts.changes], target.workspace.chooser.main_file)
        for removed in (change.path for change in drafts.changes if change.draft is None):
            tell(f"{removed} is removed, as it would not match the new files")
        return saved

    def saved(self, paths: Paths, force: bool = False) -> Written:
        """`save`, with the notes kept for the caller."""
        notes: list[str] = []
        return Written(self.save(paths, notes.append, force), list(dict.fromkeys(notes)))

    def stream(self, paths: Paths, tell: Tell) -> Iterator[str]:
        """The output in pieces. It ends with an error if some input is left out."""
        parts = self._parts(self.target.workspace.find(paths), tell)
        yield from self.target.joined(parts)
        self._raise_errors()

    def _parts(self, files: Found, tell: Tell) -> Iterator[tuple[str, Any]]:
        if self.target.files is Files.PER_RECORDING:
            yield from self._recordings([each.part for each in self._results(files, 1, tell)])
        else:
            results = self._results(files, self.target.workspace.jobs_for(files), tell)
            yield from ((each.name, each.part) for each in results)
        if self.target.path:
            self._raise_errors()

    def _recordings(self, documents: list[Document]) -> Iterator[tuple[str, Any]]:
        recordings = by_recording(documents)
        if len(recordings) > 1 and not self.target.writer.is_folder:
            raise ConfigError(
                f"a {self.target.format.name} file holds one recording, and there are {len(recordings):,};"
                " name a folder with -o"
            )
        for name, document in recordings.items():
            try:
                yield name, self.write(document)
            except ContentError as error:
                self._errors.append(error)

    def _results(self, files: Found, jobs: Jobs, tell: Tell) -> Iterator[Result]:
        """Of the inputs that have no error, and no id that another has."""
        self._names, used, left_out = namesakes(files), UsedIds(), files.left_out
        utterances = 0
        for result, path in zip(self.results(files, jobs), files, strict=True):
            try:
                if isinstance(result, ConventionsError):
                    raise result
                for note in result.notes:
                    tell(note)
                used.add(result.ids, path)
            except ConventionsError as error:
                self._errors.append(error)
            else:
                left_out.update(result.left_out)
                utterances += result.utterances
                yield result
        for line in left_out.lines():
            tell(line)
        if not (utterances or self._errors):
            raise ContentError(f"{some_of(files) or 'the input'}: there is no utterance to write")

    def results(self, files: Sequence[str], jobs: Jobs) -> Iterable[Result | ConventionsError]:
        """What each file gives, in order."""
        progress = self.target.workspace.options.get("progress", no_progress)
        return progress(ordered_map(self._result, files, jobs), len(files), "Writing")

    def open(self, path: str) -> Transcript:
        transcript = self.target.workspace.open(path, name=self._names.get(path))
        transcript.document.require_no_doubt()
        return transcript

    def result(self, document: Document, notes: Sequence[str]) -> Result:
        """Of a document that is ready to be written."""
        writer, holds = self.target.writer, self.target.format.holds
        if Holds.WORD_TIERS not in holds and any(isinstance(tier, WordTier) for tier in document.tiers):
            document = with_utterances(document)
            notes = [*notes, _JOINED]
        ids = distinct_ids(document, Holds.IDS in holds)
        part = document if self.target.files is Files.PER_RECORDING else self.write(document)
        name = document.source.name if writer.is_folder else ""
        return Result(name, part, ids, notes, document.left_out, sum(map(len, document.tiers)))

    def write(self, document: Document) -> Any:
        return self.target.part(document)

    def _result(self, path: str) -> Result | ConventionsError:
        holds = self.target.format.holds
        try:
            transcript = self.open(path)
            if (
                Holds.TIMES in holds
                and Holds.IDS not in holds
                and (estimate := transcript.document.estimate_times)
            ):
                transcript = transcript._replace(document=estimate()).in_convention(transcript.convention)
            if Holds.WORD_TIMES in holds and Holds.IDS not in holds:
                require_current_words(transcript.document)
            return self.result(*self._prepare(transcript, self.target))
        except (ReadError, ContentError) as error:
            return error

    def _raise_errors(self) -> None:
        if self._errors:
            path = self.target.path
            outcome = f"{path} was not written" if path else "the output leaves that out"
            summary = f"{counted(len(self._errors), 'file')} could not be {self._verb}; {outcome}"
            all_readable = all(isinstance(error, ContentError) for error in self._errors)
            raise (ContentError if all_readable else ConventionsError)(
                "\n".join([*map(str, self._errors), summary])
            )


def namesakes(files: Sequence[str]) -> dict[str, str]:
    """Names such as `s1_01` for the files whose own names recur in other folders."""
    stems = {file: os.path.basename(file).partition(".")[0].casefold() for file in files}
    uses = Counter(stems.values())
    recordings = {file: Recording.of_file(Source(Path(file), "")) for file in files if uses[stems[file]] > 1}
    names = distinct_names(recordings.values())
    return {file: names[recording] for file, recording in recordings.items()}


def _draft_folder(
    drafts: Drafts, folder: Path, files: Iterable[tuple[str, Iterable[str] | None]], format: Format
) -> list[Path]:
    drafts.make_folder(folder)
    paths: dict[str, Path] = {}
    for name, text in files:
        # A name comes from inside a transcript, and must neither leave the folder nor hide in it.
        path = folder / re.sub(r'^\.|[\x00-\x1f/\\:*?"<>|]', "_", name)
        if os.name == "nt" and re.match(_DEVICE, path.name):
            raise ContentError(f"{path} cannot be written, since Windows keeps that name for a device")
        if text is None:
            drafts.remove(path)
        # Some file systems ignore letter case.
        elif paths.setdefault(path.name.lower(), path) is path:
            drafts.write(path, map(str.encode, as_text(format, text)))
        else:
            raise ContentError(f"two recordings or files would both be written to {path}")
    return list(paths.values())


def _earlier_output(files: Sequence[str], named: Sequence[PathName], output: Path, kind: str) -> set[str]:
    """Those files that a search of a folder found only because an earlier run wrote them there."""
    inside = os.path.join(os.path.abspath(output), "")

    def is_in_output(path: PathName) -> bool:
        return os.path.join(os.path.abspath(path), "").startswith(inside)

    if not output.exists() or any(map(is_in_output, named)):
        return set()
    own = {file for file in filter(is_in_output, files) if is_intact(Path(file), kind)}
    return own if len(own) < len(files) else set()
