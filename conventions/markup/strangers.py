"""Markup that belongs to some other convention than the one in use."""

import re
from collections.abc import Callable
from typing import NamedTuple

from conventions.model.forms import Form, Kind
from conventions.model.markup import Markup

_ORDINARY = re.compile(r"[\w'-]*[^\W\d][.,?!]*")


class Stranger(NamedTuple):
    """Another convention, and the markup by which it is known."""

    name: str
    signs: re.Pattern[str]


class StrangerSpotter(Markup):
    """Names the convention that reads a token which this one does not, or which it would misread."""

    name = "strangers"

    def __init__(
        self, base: Markup, strangers: Callable[[], list[Stranger]], misread: tuple[str, ...]
    ) -> None:
        """`misread` are the conventions whose markup the base would take for words or events."""
        self._base, self._strangers, self._misread = base, strangers, misread
        self.split, self.joiners = base.split, base.joiners  # type: ignore[method-assign,misc]

    @property
    def splits_at_spaces(self) -> bool:
        return self._base.splits_at_spaces

    def parse(self, token: str) -> Form:
        form = self._base.parse(token)
        is_refused = form.kind is Kind.MALFORMED
        # `((coughs))` names a sound, whoever typed it.
        is_clear = not self._misread or _ORDINARY.fullmatch(token) or (form.name and "[" not in token)
        if is_clear and not is_refused:
            return form
        names = [name for name, signs in self._strangers() if signs.search(token)]
        if not names or not (is_refused or any(name in self._misread for name in names)):
            return form
        flags = " or ".join(f"--convention {name}" for name in names)
        if is_refused and not self._misread:
            return form._replace(problem=f"{form.problem}; {flags} reads such markup")
        problem = f"`{token[:60]}` is the markup of another convention; read it with {flags}"
        problem += " (--hyp-convention for a hypothesis)"
        return Form(token, Kind.MALFORMED, problem=problem)
