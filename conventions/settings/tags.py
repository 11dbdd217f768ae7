"""Reading the `[tags]` and `[brackets]` tables, in which a convention declares markup of its own."""

from conventions.io.toml_table import TomlTable
from conventions.markup.brackets import Brackets
from conventions.markup.declared import Tag
from conventions.markup.misspelt import name_in
from conventions.model.forms import Kind
from conventions.model.markup import fold

_SINGLES = {"events": Kind.EVENT, "unintelligible": Kind.UNINTELLIGIBLE, "silences": Kind.SILENCE}
_PAIRS = {"spans": Kind.OPEN, "comments": Kind.COMMENT}


def read_tags(table: TomlTable) -> tuple[Tag, ...]:
    tags = [
        Tag(kind, name_in(text).lower() or kind.value, text)
        for key, kind in _SINGLES.items()
        for text in _texts(table, key)
    ]
    for key, kind in _PAIRS.items():
        pairs = table.table(key)
        for name in pairs:
            if len(marks := _texts(pairs, name)) != 2:
                raise pairs.error(name, 'must be an opening and a closing mark, such as ["<A>", "</A>"]')
            tags.append(Tag(kind, name, *marks))
    table.finish()
    texts = [text for tag in tags for text in {tag.text, tag.closing} if text]
    if repeated := next((text for text in texts if texts.count(text) > 1), None):
        raise table.error("*", f"declares `{repeated}` twice; a tag can have only one meaning")
    return tuple(tags)


def read_brackets(table: TomlTable) -> Brackets:
    hold = table.choice("hold", ("events", "speech", "either"), "")
    sounds, speech = (frozenset(" ".join(table.strings(key)).lower().split()) for key in ("sounds", "speech"))
    asides = table.strings("asides")
    if any(len(pair.split()) != 2 for pair in asides):
        raise table.error("asides", 'takes an opening and a closing mark with a space between, such as "( )"')
    table.finish()
    return Brackets(hold, sounds, speech, asides)


def _texts(table: TomlTable, key: str) -> list[str]:
    texts = [fold(text).strip() for text in table.strings(key)]
    if not all(texts):
        raise table.error(key, "holds an empty tag")
    return texts
