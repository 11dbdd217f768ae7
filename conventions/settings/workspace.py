"""Finding transcripts, and opening each in its format and under its folder's settings."""

import os
import sys
from collections.abc import Callable, Iterable, Sequence
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Any, TypeVar, cast

from conventions.extension.format import Format, Reading
from conventions.extension.format_checks import checked_class, read_checked
from conventions.extension.layout import LayoutFormat, with_suggestion
from conventions.extension.registry import Registry, installed
from conventions.io.decoding import decode_source, load_head
from conventions.io.structure import refuse_structure
from conventions.model.document import Document, document_of_lines
from conventions.model.source import Source
from conventions.settings.config import Config
from conventions.settings.discovery import STANDARD_INPUT, Found, Search
from conventions.settings.folders import FolderSettings, Outside
from conventions.settings.format_chooser import FormatChooser
from conventions.settings.options import Options, PathName, Paths, as_paths
from conventions.settings.transcript import Transcript, bound
from conventions.support.crashes import blaming_plugins
from conventions.support.errors import ConfigError, ReadError, unknown_name
from conventions.support.parallel import Jobs, ordered_map, processes_for_files
from conventions.support.pool import Cluster
from conventions.support.progress import no_progress

Result = TypeVar("Result")

_MOST_SHARED = 8
_shared: dict[str, "Workspace"] = {}


class _Lines(Format):
    name = "lines"

    def read(self, source: Source, reading: Reading) -> Document:
        return document_of_lines(source)


class Workspace:
    """Remembers what it has read, so make a new one when a configuration or lexicon changes."""

    def __init__(
        self, options: Options, registry: Registry | None = None, outside: Outside | None = None
    ) -> None:
        for key in options:
            if key not in Options.__annotations__:
                raise unknown_name("option", key, Options.__annotations__)
        self.options, self.registry = options, registry or installed()
        self.defaults = self.registry.defaults
        self._outside, self._format_flag = outside, outside.format_flag if outside else "--format"
        self.format = cache(self._format)
        folders = FolderSettings(options, self.registry, outside, self._require_layout)
        self.config_in, self.convention_in = folders.config_in, folders.convention_in
        # Reading a file asks for its folder several times.
        self._folder_of = lru_cache(1)(os.path.dirname)
        self._reading_under = cache(self._make_reading)
        if "format" in options:
            self.format(options["format"])
        if "layout" in options and not outside:
            self._require_layout(options["layout"], options.get("format"), "the layout")

    def __reduce__(self) -> tuple[Any, ...]:
        return Workspace, (self.options, None, self._outside)

    def for_outside_files(
        self, format: str | None, convention: PathName | None, format_flag: str, is_recogniser: bool
    ) -> "Workspace":
        """A workspace for hypotheses, or for other people's transcripts. Its errors advise `format_flag`.

        The `convention` option does not apply to them, and `format` only where a file's name gives none.
        """
        options = self.options.copy()
        usual = options.pop("convention", None)
        outside = Outside(format_flag, is_recogniser, options.pop("format", None), usual)
        if format:
            options["format"] = format
        if convention:
            options["convention"] = convention
        return Workspace(options, self.registry, outside)

    def find(self, paths: Paths, only_transcripts: bool = False) -> Found:
        """The transcripts that these files and folders hold.

        With `only_transcripts`, a file that is named is passed over if it would be in a folder.
        """
        paths = as_paths(paths)
        search = Search(
            self.chooser,
            self._is_excluded,
            self._reading_for,
            self._format_for,
            self.layout_format,
            self.fits_layout,
        )
        found = search.find(paths, only_transcripts)
        named = set() if only_transcripts else {os.fspath(path) for path in paths}
        files = (
            path
            for path in found
            if path in named or self.chooser.by_name(os.path.basename(path)) or not self._is_setting(path)
        )
        return Found(files, (each for each in found.skipped if not self._is_setting(each.path)))

    def _is_setting(self, path: str) -> bool:
        """Whether the run reads the file as a lexicon or a baseline."""
        folder = os.path.dirname(path)
        baseline = self.options.get("baseline") or self.config_in(folder).baseline
        settings = [*self.convention_in(folder).lexicon.files, *filter(None, [baseline])]
        return os.path.abspath(path) in map(os.path.abspath, settings)

    def jobs_for(self, files: Sequence[str], on_this_machine: bool = False) -> Jobs:
        """The `cluster` or `jobs` option, unless the files need standard input or share one audio file."""
        if STANDARD_INPUT in files or os.path.isfile(audio := self.options.get("audio", "")):
            return 1
        # What a model has heard is stored on this machine, so only the hearing itself goes to a cluster.
        if "cluster" not in self.options or on_this_machine or self.options.get("listen"):
            jobs = self.options.get("jobs", 1)
            return jobs if jobs or audio else processes_for_files(files)
        configs = (self.config_in(folder).path for folder in set(map(os.path.dirname, files)))
        return Cluster(self.options["cluster"], [audio, *configs])

    def map(
        self, work: Callable[[str], Result], files: Sequence[str], description: str, writes: bool = False
    ) -> Iterable[Result]:
        """The result of `work` on each file, in order, with the processes and progress of the options.

        Work that `writes` files stays on this machine, since a cluster may do it twice.
        """
        results = ordered_map(work, files, self.jobs_for(files, on_this_machine=writes))
        return self.options.get("progress", no_progress)(results, len(files), description)

    def open(self, path: PathName, text: str | None = None, name: str | None = None) -> Transcript:
        """Read a file, or standard input for `-`. `text` and `name` stand in for the file's own."""
        source, reading = self.load(path, text)
        source.name = name or source.name
        return self.read(source, reading)

    def load(self, path: PathName, text: str | None = None) -> tuple[Source, Reading]:
        """A file's text, with the choices for reading it. It need not be a transcript."""
        piped = path == STANDARD_INPUT
        path = Path(self.options.get("stdin_filename", "stdin") if piped else path)
        reading = self._reading_for(path)
        if text is not None:
            source = Source(path, text)
        elif piped:
            source = decode_source(path, sys.stdin.buffer.read(), reading.encoding)
        else:
            source = reading.load(path)
        return source, reading

    @blaming_plugins()
    def read(self, source: Source, reading: Reading) -> Transcript:
        asked_for = self._format_for(source.path)
        named = asked_for or self.chooser.by_name(source.path.name)
        if not asked_for and reading.layout and self._is_laid_out(source, reading, named):
            named = asked_for = self.layout_format()
        if not named and self._outside and self._outside.usual_format:
            named = asked_for = self.format(self._outside.usual_format)
        named = named or self.chooser.by_header(source)
        format = named or self.chooser.by_shape(source, self._format_flag)
        if not asked_for:
            reading = reading._replace(layout="")
        try:
            document = read_checked(format, source, reading)
            if not (asked_for or format.checks_own_lines):
                refuse_structure(document, f"{self._format_flag} {format.name}", is_guess=not named)
        except ReadError as error:
            if asked_for or format.checks_own_lines or not self._is_open_to_layouts(source, reading, named):
                raise
            named, format = None, self.layout_format()
            if not format.fits(source):
                raise with_suggestion(error, format.suggest(source)) from None
            document = read_checked(format, source, reading)
        if named and format.convention_is_certain:
            document.convention = document.convention or format.convention
        is_sure = bool(named and format.convention_is_certain and document.convention)
        return self._transcript(document, format, reading, is_sure)

    def layout_format(self) -> LayoutFormat:
        return cast(LayoutFormat, self.format(self.defaults["layout format"]))

    def fits_layout(self, path: Path) -> bool:
        """Whether the user gave a layout, and the file opens in it."""
        reading = self._reading_for(path)
        head = load_head(path, reading.encoding) if reading.layout else None
        return head is not None and self.layout_format().is_transcript(head, reading)

    def _is_laid_out(self, source: Source, reading: Reading, named: Format | None) -> bool:
        """Whether the user's layout is meant for this file. One from elsewhere may be in any other."""
        return self._is_open_to_layouts(source, reading, named) and (
            not self._outside or self.layout_format().is_transcript(source, reading)
        )

    def _is_open_to_layouts(self, source: Source, reading: Reading, named: Format | None) -> bool:
        """Whether the file's name gives no format, or that of a table and it has no header."""
        return not named or (
            self.chooser.may_be(self.layout_format(), source.path.name)
            and not named.is_transcript(source, reading)
        )

    def open_text(self, text: str) -> Transcript:
        """Utterances, one a line, or a whole file's text if the options name a format or a layout."""
        if "format" in self.options or "layout" in self.options:
            return self.open("text", text)
        document = _Lines().read(Source(Path("text"), text), Reading())
        document.convention = self.defaults["string convention"]
        return self._transcript(document, _Lines(), Reading(), is_sure=True)

    @cached_property
    def chooser(self) -> FormatChooser:
        likeliest, last_resort = self.defaults["likeliest format"], self.defaults["last resort format"]
        return FormatChooser(self.registry.formats, self.format, likeliest, last_resort)

    def _transcript(self, document: Document, format: Format, reading: Reading, is_sure: bool) -> Transcript:
        folder = self._folder_of(str(document.path))
        config = self.config_in(folder)
        convention = self.convention_in(folder, document.convention or self.defaults["convention"])
        is_chosen = is_sure or bool(self.options.get("convention") or config.convention)
        return Transcript(bound(document, convention), format, reading, config, convention, is_chosen)

    def _format_for(self, path: Path) -> Format | None:
        """The format that the user named, if any."""
        config = self.config_in(self._folder_of(str(path)))
        name = self.options.get("format", "" if "layout" in self.options else config.format)
        return self.format(name) if name else None

    def _reading_for(self, path: Path) -> Reading:
        return self._reading_under(self.config_in(self._folder_of(str(path))))

    def _make_reading(self, config: Config) -> Reading:
        columns = {**config.columns, **self.options.get("columns", {})}
        if self._outside and "hypothesis" in columns:
            columns["text"] = columns["hypothesis"]
        return Reading(
            self.options.get("encoding", config.encoding),
            self.options.get("tiers", config.tiers),
            columns,
            is_hypothesis=bool(self._outside),
            layout=self.options.get("layout", config.layout),
        )

    def _require_layout(self, layout: str, format: str | None, where: str) -> None:
        try:
            if format and format != self.layout_format().name:
                raise ValueError(f"the format `{format}` is given too; leave one of them out")
            self.layout_format().require(layout)
        except ValueError as error:
            raise ConfigError(f"{where} `{layout[:200]}` cannot be used: {error}") from None

    def _format(self, name: str) -> Format:
        return checked_class(self.registry.formats.get(name))()

    def _is_excluded(self, path: str) -> bool:
        config = self.config_in(os.path.dirname(path))
        globs = [*config.exclude, *self.options.get("exclude", ())]
        return bool(globs) and config.matches(globs, path)


def shared_workspace(options: Options) -> Workspace:
    """One workspace for all calls on strings with these options, since such calls come in loops."""
    key = f"{os.getcwd()} {options!r}"
    if key not in _shared:
        if len(_shared) >= _MOST_SHARED:
            _shared.clear()
        _shared[key] = Workspace(options)
    return _shared[key]
