"""All that a plugin may import, with `conventions.extension.hooks` and `conventions.testing`."""

# ruff: noqa: F401

from typing import TYPE_CHECKING

from conventions.audio.limits import Limits
from conventions.audio.track import Track
from conventions.extension.convention import Convention
from conventions.extension.format import Files, Format, Holds, LineShape, Reading, Writer
from conventions.extension.hooks import hookimpl
from conventions.extension.reporter import Reporter, Tally
from conventions.extension.rule import (
    AudioRule,
    ContextRule,
    DocumentRule,
    FormRule,
    PhraseRule,
    Rule,
    TierRule,
    TimingRule,
    UtteranceRule,
    option,
    word_list,
    word_map,
)
from conventions.extension.translator import Loss, Translation, Translator
from conventions.io.headings import (
    HEADINGS,
    HYPOTHESIS_HEADINGS,
    REFERENCE_HEADINGS,
    TEXT_HEADINGS,
    match_roles,
)
from conventions.io.toml_table import TomlTable as Settings
from conventions.markup.declared import tag_pattern
from conventions.markup.grammar import GrammarMarkup, SpacedGrammarMarkup, Token
from conventions.markup.lexicon import Lexicon, english
from conventions.model.document import Document, Doubt, document_of_lines
from conventions.model.entities import entities_in
from conventions.model.findings import Finding, Flag, Flags, Replace, Retime, safe, unsafe
from conventions.model.forms import (
    Form,
    Kind,
    is_silence,
    is_word,
    join_forms,
)
from conventions.model.garbled import garbled_in
from conventions.model.identity import Recording, Side, audio_channels, split_side
from conventions.model.left_out import TIER, UTTERANCE, WORD
from conventions.model.markup import (
    PLAIN_CHARACTERS,
    WINDOWS_CHARACTERS,
    Markup,
    fold,
    has_other_script,
    is_invisible,
    split_around,
)
from conventions.model.source import Edit, Place, Source, Span, as_field
from conventions.model.tier import IntervalTier, Media, Tier, Utterance, WordTier, pick
from conventions.model.time import (
    SECOND,
    format_time,
    microseconds,
    parse_clock,
    parse_time,
    parse_times,
    show_time,
)
from conventions.normalizing.speller import NOTHING, Speller, ends_in_number
from conventions.support.errors import ConfigError, ContentError, ReadError
from conventions.support.limits import ALTERNATION_DEPTH
from conventions.support.terminal import counted, display_width, printable
from conventions.support.version import __version__

if TYPE_CHECKING:
    from conventions.io.cells import Column
    from conventions.io.tables import find_table, is_formula, read_table, table_lines
else:

    def __getattr__(name):
        # Loaded on first use, since most runs read no table.
        if name not in ("Column", "find_table", "is_formula", "read_table", "table_lines"):
            raise AttributeError(f"module 'conventions.api' has no attribute {name!r}")
        from conventions.io import tables

        return getattr(tables, name)
