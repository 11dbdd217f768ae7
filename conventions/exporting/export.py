"""From input files to one output, which is a stream, a file or a folder."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from conventions.exporting.folders import draft_folder
from conventions.exporting.ids import Homes, Series, distinct_ids
from conventions.exporting.rows import PAUSE, by_recording, require_current_words, with_utterances
from conventions.extension.format import Format
from conventions.io.outputs import input_in_the_way, refuse_inputs, writing_outputs
from conventions.io.seals import is_intact
from conventions.model.document import Document
from conventions.model.left_out import LeftOut
from conventions.model.time import show_time
from conventions.settings.discovery import Found
from conventions.settings.options import PathName, Paths, as_paths
from conventions.settings.transcript import Transcript
from conventions.settings.workspace import Workspace
from conventions.support.errors import ConfigError, ContentError, ConventionsError, ReadError
from conventions.support.inputs import add_inputs, inputs_among
from conventions.support.parallel import ordered_map
from conventions.support.terminal import counted

Tell = Callable[[str], None]
Prepare = Callable[[Transcript, "Target"], tuple[Document, Sequence[str]]]
"""Gives what is to be written, and notes on it. It must pickle."""


class Target:
    """The format to write, and where. With no `output`, that is a stream."""

    def __init__(self, workspace: Workspace, to: str, output: PathName | None) -> None:
        self.workspace, self._arguments = workspace, (to, output)
        self.path = None if output in (None, "-") else Path(output)
        format = workspace.format(to)
        self.format = format.for_output(self.path) if self.path else format
        kind = type(self.format)
        if kind.write is Format.write and kind.write_files is Format.write_files:
            raise ConfigError(f"the {to} format can be read but not written")
        self.is_folder = self._is_folder(os.fspath(output or ""))

    def __reduce__(self) -> tuple[type["Target"], tuple[object, ...]]:
        return Target, (self.workspace, *self._arguments)

    def _is_folder(self, typed: str) -> bool:
        format, path = self.format, self.path
        if format.writes_folder == "always":
            if path is None:
                raise ConfigError(f"the {format.name} format is a folder; name one with -o")
            return True
        if path is None:
            return False
        if path.exists():
            return path.is_dir()
        return typed.endswith(("/", os.sep)) or (format.writes_folder == "by default" and not path.suffix)


class Written(NamedTuple):
    files: list[Path]
    notes: list[str]
    """What was left out, what could not be carried over, and each place that a person should look at."""


class _Piece(NamedTuple):
    """What one input gives."""

    path: str
    written: Mapping[str, str] = {}
    """By file name, in a folder."""
    document: Document | None = None
    """Where it cannot be written until all its recording's files are read."""
    ids: Series = {}
    notes: Sequence[str] = ()
    left_out: LeftOut = LeftOut()
    error: ConventionsError | None = None


class Export:
    """One bad input does not stop the others from being tried, but it stops the output from being saved."""

    def __init__(self, target: Target, prepare: Prepare, verb: str) -> None:
        self.target, self._prepare, self._verb = target, prepare, verb
        self._errors: list[ConventionsError] = []

    def save(self, paths: Paths, tell: Tell, force: bool = False) -> list[Path]:
        """Write the output, and give its files."""
        target, files = self.target, self.target.workspace.find(paths)
        if target.path is None:
            raise ConfigError("name a file or folder to write")
        kind = f"{self._verb} {target.format.name}"
        if earlier := _earlier_output(files, as_paths(paths), target.path, kind):
            tell(f"{target.path} is this command's earlier output, so it is not read")
            files = Found((file for file in files if file not in earlier), files.skipped)
        add_inputs(files)
        refuse_inputs([target.path])
        written = self._written(files, tell)
        with writing_outputs(kind, force) as drafts:
            if target.is_folder:
                saved = draft_folder(drafts, target.path, target.format.join_files(written, tell))
            else:
                saved = [target.path]
                texts = target.format.join(text for each in written for text in each.values())
                drafts.write(target.path, map(str.encode, texts))
            # An input's companions, such as its word file, are inputs even if they were not needed.
            present = [str(change.path) for change in drafts.changes if change.target.exists()]
            companions = dict(zip(map(target.workspace.chooser.main_file, present), present, strict=True))
            for main in inputs_among(companions):
                raise input_in_the_way(companions[main])
        for removed in (change.path for change in drafts.changes if change.draft is None):
            tell(f"{removed} is removed, as it would not match the new files")
        return saved

    def saved(self, paths: Paths, force: bool = False) -> Written:
        """`save`, with the notes kept for the caller."""
        notes: list[str] = []
        return Written(self.save(paths, notes.append, force), list(dict.fromkeys(notes)))

    def stream(self, paths: Paths, tell: Tell) -> Iterator[str]:
        """The output in pieces. It ends with an error if some input is left out."""
        written = self._written(self.target.workspace.find(paths), tell)
        yield from self.target.format.join(text for each in written for text in each.values())
        self._raise_errors()

    def _written(self, files: Found, tell: Tell) -> Iterator[Mapping[str, str]]:
        target, workspace = self.target, self.target.workspace
        merges = target.format.one_recording_a_file
        pieces: Iterable[_Piece] = ordered_map(self._piece, files, 1 if merges else workspace.jobs_for(files))
        if progress := workspace.options.get("progress"):
            pieces = progress(pieces, len(files), "Writing")
        sound = self._sound(pieces, tell, files.left_out)
        if merges:
            recordings = by_recording(piece.document for piece in sound if piece.document)
            if not (recordings or self._errors):
                raise ContentError("there is no utterance to write")
            if len(recordings) > 1 and not target.is_folder:
                raise ConfigError(
                    f"a {target.format.name} file holds one recording, and there are {len(recordings):,};"
                    " name a folder with -o"
                )
            for document in recordings:
                try:
                    yield self._write(document)
                except ContentError as error:
                    self._errors.append(error)
        else:
            yield from (piece.written for piece in sound)
        if target.path:
            self._raise_errors()

    def _sound(self, pieces: Iterable[_Piece], tell: Tell, left_out: LeftOut) -> Iterator[_Piece]:
        """Those with no error, and no id that another has."""
        homes = Homes()
        for piece in pieces:
            for note in piece.notes:
                tell(note)
            try:
                if piece.error:
                    raise piece.error
                homes.add(piece.ids, piece.path)
            except ConventionsError as error:
                self._errors.append(error)
            else:
                left_out.update(piece.left_out)
                yield piece
        for line in left_out.lines():
            tell(line)

    def _piece(self, path: str) -> _Piece:
        format = self.target.format
        try:
            transcript = self.target.workspace.open(path)
            transcript.document.require_no_doubt()
            if "word times" in format.holds and "ids" not in format.holds:
                require_current_words(transcript.document)
            document, notes = self._prepare(transcript, self.target)
            if "rows of words" not in format.holds and any(tier.one_word_each for tier in document.tiers):
                document = with_utterances(document)
                notes = [
                    *notes,
                    f"timed words are joined into utterances, cut at pauses of {show_time(PAUSE)}",
                ]
            ids = distinct_ids(document, "ids" in format.holds)
            if format.one_recording_a_file:
                return _Piece(path, {}, document, ids, notes, document.left_out)
            return _Piece(path, self._write(document), None, ids, notes, document.left_out)
        except (ReadError, ContentError) as error:
            return _Piece(path, error=error)

    def _write(self, document: Document) -> Mapping[str, str]:
        format = self.target.format
        return format.write_files(document) if self.target.is_folder else {"": format.write(document)}

    def _raise_errors(self) -> None:
        if self._errors:
            path = self.target.path
            outcome = f"{path} was not written" if path else "the output leaves that out"
            summary = f"{counted(len(self._errors), 'file')} could not be {self._verb}; {outcome}"
            all_readable = all(isinstance(error, ContentError) for error in self._errors)
            raise (ContentError if all_readable else ConventionsError)(
                "\n".join([*map(str, self._errors), summary])
            )


def _earlier_output(files: Sequence[str], named: Sequence[PathName], output: Path, kind: str) -> set[str]:
    """Those files that a search of a folder found only because an earlier run wrote them there."""
    inside = os.path.join(os.path.abspath(output), "")

    def is_in_output(path: PathName) -> bool:
        return os.path.join(os.path.abspath(path), "").startswith(inside)

    if not output.exists() or any(map(is_in_output, named)):
        return set()
    own = {file for file in filter(is_in_output, files) if is_intact(Path(file), kind)}
    return own if len(own) < len(files) else set()
