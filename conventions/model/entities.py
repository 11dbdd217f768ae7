"""HTML's character references, such as `&amp;` and `&#8212;`, which web tools leave in plain text."""

import re
from collections.abc import Iterator

from conventions.model.source import Span, spliced

# Text that was escaped twice has `&amp;quot;`. With no semicolon, `R&D` and `&copy` are as typed.
_REFERENCE = r"&((?:amp;)*+)(#[0-9]{1,7};|#[xX][0-9A-Fa-f]{1,6};|[A-Za-z][A-Za-z0-9]{1,31};)?"


def entities_in(text: str) -> Iterator[tuple[Span, str]]:
    """The place of each entity in `text`, and the characters that it stands for."""
    if "&" not in text or ";" not in text:
        return
    from html import entities, unescape

    for found in re.finditer(_REFERENCE, text):
        name = found[2] or ""
        # An upper-cased transcript has `&NBSP;`, but `A&AP;` is more likely a name.
        listed = name if name in entities.html5 or len(name) < 4 else name.lower()
        if name.startswith("#") or listed in entities.html5:
            yield found.span(), unescape(f"&{listed}")
        elif found[1]:
            yield (found.start(), found.end(1)), "&"


def without_entities(text: str) -> str:
    """`text` with each entity as the characters that it stands for."""
    return spliced(text, [(*span, characters) for span, characters in entities_in(text)])
