"""Normalizing files and strings."""

import os
import re
import warnings
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, lru_cache, partial
from itertools import chain
from pathlib import Path
from typing import NamedTuple, Unpack

from conventions.exporting.export import Export, Target, Written
from conventions.exporting.rows import without_blanks
from conventions.model.document import Document
from conventions.model.findings import seconds
from conventions.model.forms import Form
from conventions.model.garbled import garbled_words
from conventions.model.left_out import UTTERANCE
from conventions.normalizing.glm import GlmFilter, read_filter
from conventions.normalizing.normalizer import Normalizer
from conventions.normalizing.notation import UNCLOSED, is_spoken, unclosed_brace
from conventions.normalizing.plain import PlainWords, holds_notation
from conventions.normalizing.style import Style, read_style
from conventions.settings.config import Config
from conventions.settings.files import locate
from conventions.settings.options import Options, PathName, Paths
from conventions.settings.transcript import Transcript
from conventions.settings.workspace import Workspace, shared_workspace
from conventions.support.errors import ContentError
from conventions.support.inputs import recording_inputs


class Styler:
    """Normalizes transcripts in one style: the one named, or else the configuration's."""

    def __init__(
        self,
        workspace: Workspace,
        style: PathName | None = None,
        glm: GlmFilter | None = None,
        plain: bool = False,
    ) -> None:
        """With `plain`, a word that the style would make a class or an alternation stays as it was said."""
        self.workspace, self._style_name, self.glm, self._plain = workspace, style, glm, plain
        self.style = cache(self._read_style)
        self._normalizer = cache(lambda config, convention: Normalizer(self.style(config), convention))

    def __reduce__(self) -> tuple[type["Styler"], tuple[object, ...]]:
        return Styler, (self.workspace, self._style_name, self.glm, self._plain)

    def normalizer(self, transcript: Transcript) -> Normalizer:
        """The one that all transcripts with this one's configuration, convention and language share."""
        texts = chain.from_iterable(tier.texts for tier in transcript.document.tiers)
        return self._normalizer(transcript.config, transcript.convention).for_texts(texts)

    def document(self, transcript: Transcript, normalizer: Normalizer | None = None) -> Document:
        """The document with its texts normalized. A `ContentError` names each token that has no meaning."""
        document = transcript.document
        normalizer = self.normalizer(transcript) if normalizer is None else normalizer
        document.require_no_doubt()
        left_out = document.left_out.copy()
        tiers = [normalizer.tier(tier, left_out) for tier in document.tiers]
        if places := normalizer.refusals(document.tiers):
            raise ContentError("\n".join(places + transcript.advice))
        if self.glm:
            tiers = [self.glm.tier(tier, normalizer.style.case == "lower") for tier in tiers]
        return replace(document, tiers=tiers, left_out=left_out)

    def _read_style(self, config: Config) -> Style:
        registry, name = self.workspace.registry, self._style_name or config.style
        style = read_style(locate(os.fspath(name or registry.defaults["style"]), registry.styles), registry)
        if not self._plain:
            return style
        return style._replace(replace={old: new for old, new in style.replace.items() if is_spoken(new)})


def _prepare(
    styler: Styler, skip_empty: bool, transcript: Transcript, target: Target
) -> tuple[Document, list[str]]:
    normalizer = styler.normalizer(transcript)
    document, language = styler.document(transcript, normalizer), normalizer.language
    notes = list(document.notes)
    if (
        language.is_guess
        and not language.is_english
        and any(re.search(r"\b\d", tier.all_text) for tier in document.tiers)
    ):
        notes.append(
            "numerals stay in digits where the text is not English; to spell them out, give --language CODE"
        )
    if not holds_notation(target.format):
        plain, as_typed = PlainWords(), styler.style(transcript.config).verbatim and not styler.glm
        document = plain.of_marked_up(document) if as_typed else plain.of_normalized(document)
        advice = f"for a reference to score against, write {target.workspace.defaults['normalized format']}"
        notes += plain.notes(target.format, advice)
    if not skip_empty:
        return document, notes
    kept = without_blanks(document, lambda _: True)
    kept.left_out[UTTERANCE, "with no words"] += sum(map(len, document.tiers)) - sum(map(len, kept.tiers))
    return kept, notes


def normalized_target(workspace: Workspace, to: str | None, output: PathName | None) -> Target:
    """With no format named, the output's name gives it, so that the file can be read again."""
    if to is None:
        named = workspace.chooser.by_name(Path(output).name) if output else None
        to = named.name if named else workspace.defaults["normalized format"]
    return Target(workspace, to, output)


def normalized_export(
    target: Target, style: PathName | None, glm: PathName | None, skip_empty: bool
) -> Export:
    workspace, plain = target.workspace, not holds_notation(target.format)
    mapping = read_filter(glm, target.format.name, workspace.options.get("encoding"), plain)
    styler = Styler(workspace, style, glm=mapping, plain=plain)
    return Export(target, partial(_prepare, styler, skip_empty), "normalized")


@recording_inputs()
def write_normalized(
    paths: Paths,
    output: PathName,
    *,
    to: str | None = None,
    style: PathName | None = None,
    glm: PathName | None = None,
    skip_empty: bool = False,
    force: bool = False,
    **options: Unpack[Options],
) -> Written:
    """Write the transcripts in `paths` to `output` in the format `to`, normalized as `normalize` does.

    `style` and `glm` are as there, and `skip_empty` leaves out utterances with no words. Returns the files
    written, and notes. On any error, nothing is written: raises `ContentError` for markup that has no
    meaning, `ConventionsError` for a file that cannot be read, and `WriteError` if `output` is an input or,
    unless `force`, a file that may hold someone's work.
    """
    target = normalized_target(Workspace(options), to, output)
    return normalized_export(target, style, glm, skip_empty).saved(paths, force)


class Normalized(NamedTuple):
    """One utterance's words. Times are in seconds."""

    id: str
    text: str
    speaker: str | None
    start: float | None
    end: float | None


def normalize(
    paths: Paths, *, style: PathName | None = None, glm: PathName | None = None, **options: Unpack[Options]
) -> Iterator[Normalized]:
    """Yields each utterance in `paths`, written in `style` and then mapped by the NIST file `glm`.

    A warning names the files and tiers not read. Raises `ReadError` for a file that cannot be read, and
    `ContentError` for markup that has no meaning.
    """
    styler = Styler(Workspace(options), style, glm=read_filter(glm, "txt", options.get("encoding")))
    files = styler.workspace.find(paths)
    unread = files.left_out
    for path in files:
        transcript = styler.workspace.open(path)
        unread.update(transcript.document.left_out)
        for each in styler.document(transcript):
            speaker = each.tier.speaker or None
            yield Normalized(each.id, each.text, speaker, seconds(each.start), seconds(each.end))
    for line in unread.lines():
        warnings.warn(line, stacklevel=2)


def normalize_text(text: str, *, style: PathName | None = None, **options: Unpack[Options]) -> str:
    """Returns one utterance's `text` in `style`. Raises `ContentError` for garbled text or bad markup."""
    normalizer = _normalizer_for_strings(shared_workspace(options), os.fspath(style) if style else None)
    for garbled in garbled_words(text, normalizer.convention.lexicon.vouches_for):
        raise ContentError(garbled.problem)
    words = normalizer.for_texts([text]).text(text)
    if normalizer.refused:
        for token in filter(normalizer.refused.__contains__, normalizer.convention.forms.split(text)):
            raise ContentError(normalizer.refused[token])
    if normalizer.style.verbatim and unclosed_brace(text) is not None:
        raise ContentError(UNCLOSED)
    return words


@lru_cache(maxsize=8)
def _normalizer_for_strings(workspace: Workspace, style: str | None) -> Normalizer:
    chosen = Styler(workspace, style).style(workspace.config_in(os.getcwd()))
    return Normalizer(chosen, workspace.convention_in())


def parse(text: str, **options: Unpack[Options]) -> list[Form]:
    """Returns a `Form` for each token of `text`, malformed or not. Raises `ConfigError` for bad options."""
    forms = shared_workspace(options).convention_in().forms
    return forms.of(forms.split(text))
