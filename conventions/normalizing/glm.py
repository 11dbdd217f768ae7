"""NIST's global mapping (GLM) files, applied as `csrfilt.sh -dh` applies them."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate
from os import PathLike
from pathlib import Path
from typing import Literal, NamedTuple

from conventions.io.decoding import load_source
from conventions.model.tier import Tier
from conventions.normalizing.notation import MARKS, is_spoken, split_words
from conventions.support.errors import ReadError

Role = Literal["ref", "hyp"]

_SECTION = re.compile(r'\s*\S+\s+INPUT_DEPENDENT_APPLICATION\s*=\s*"([^"]*)"')
# A header line has one quoted value, and its keyword anywhere outside that.
_SETTING = re.compile(r"""\*([^"']*)(["'])(.*?)(?:\2|$)(.*)""")
_CONTEXT = re.compile(r"(?:^|\s)/([^/]*?)_+\S*([^/]*)$")
_INNER_HYPHEN = re.compile(r"([^( ])-(?=[^) ])")
_BRACES = re.compile(r"[{}]")


class Rewrite(NamedTuple):
    """`source` becomes `target` between `before` and `after`, in inputs that `section` names."""

    source: str
    target: str
    before: str
    after: str
    section: str


class GlmFilter:
    """Rewrites text in one pass. At each character the first rule that fits wins."""

    def __init__(self, rules: list[Rewrite], copies_unmatched: bool) -> None:
        self._copies_unmatched = copies_unmatched
        self._by_source = defaultdict(list)
        by_initial = defaultdict(list)
        for rule in rules:
            self._by_source[rule.source].append(rule)
            rest, whole, after = map(re.escape, (rule.source[1:], rule.before + rule.source, rule.after))
            by_initial[re.escape(rule.source[0])].append(f"{rest}(?<={whole})(?={after})")
        choices = [f"{initial}(?:{'|'.join(rests)})" for initial, rests in by_initial.items()]
        self._pattern = re.compile("|".join(choices) or "(?!)")

    def _target(self, match: re.Match[str]) -> str:
        text, (start, end) = match.string, match.span()
        rules = self._by_source[match[0]]
        return next(
            r.target for r in rules if text.endswith(r.before, 0, start) and text.startswith(r.after, end)
        )

    def __call__(self, text: str) -> str:
        """`text`, which is words in NIST's syntax, mapped and in upper case."""
        padded = f" {text.upper()} ".replace("(", "( ").replace(")", " )")
        if self._copies_unmatched:
            mapped = self._pattern.sub(self._target, padded)
        else:
            mapped = "".join(map(self._target, self._pattern.finditer(padded)))
        if "-" in mapped:
            mapped = _INNER_HYPHEN.sub(r"\1 ", mapped)
        words = split_words(mapped)
        return " ".join(_spread_parentheses(words) if "(" in mapped else words)

    def tier(self, tier: Tier, lower_case: bool = False) -> Tier:
        """A normalized tier, mapped. Its timed words are mapped one at a time."""
        texts = [text.lower() if lower_case else text for text in map(self, tier.texts)]
        return tier.with_texts(
            texts, lambda: None if tier.words is None else self.tier(tier.words, lower_case)
        )


def _spread_parentheses(words: list[str]) -> Iterator[str]:
    optional = False
    for word in words:
        if word in ("(", ")"):
            optional = word == "("
        else:
            yield f"({word})" if optional and word not in MARKS else word


class Glm(NamedTuple):
    rules: list[Rewrite]
    copies_unmatched: bool = True

    def filter(self, format_name: str, role: Role) -> GlmFilter:
        """The filter for one input: the rules of the sections that name its format or its role."""
        sections = {rule.section for rule in self.rules}
        active = {
            name for name in sections if any(re.search(name, each, re.I) for each in (format_name, role))
        }
        return GlmFilter([rule for rule in self.rules if rule.section in active], self.copies_unmatched)


def _unquoted(field: str) -> str:
    field = field.strip().upper()
    if len(field) > 1 and field[0] + field[-1] in ("[]", '""'):
        return field[1:-1]
    # NIST's own English files lose the closing bracket of one rule.
    return field[1:] if field.startswith("[{") and field.endswith("}") else field


def _rule(line: str, section: str) -> Rewrite:
    source, arrow, target = line.partition("=>")
    if not arrow or not _unquoted(source):
        raise ValueError("expected a rule such as `GONNA => GOING TO / [ ] __ [ ]`")
    before = after = ""
    if context := _CONTEXT.search(target):
        target, before, after = target[: context.start()], context[1], context[2]
    depths = list(accumulate((1 if brace == "{" else -1 for brace in _BRACES.findall(target)), initial=0))
    if depths[-1] or min(depths) < 0:
        raise ValueError("the braces on the right of `=>` do not pair up")
    return Rewrite(_unquoted(source), _unquoted(target), _unquoted(before), _unquoted(after), section)


def parse_glm(text: str, path: object) -> Glm:
    """The rules in the text of the file `path`. Raises a `ReadError` for a bad line, or for no rule."""
    lines = text.splitlines()
    # The first word of the file is its comment mark, unless the file opens with a rule or a setting.
    opening = next((line.split()[0] for line in lines[:1] if line.strip()), "")
    comment = opening if re.fullmatch(r"[^\w*\[\"]+", opening) else ";;"
    rules, section, copies_unmatched = [], "", True
    for number, line in enumerate(lines, 1):
        try:
            if heading := _SECTION.match(line):
                section = re.compile(heading[1]).pattern
            elif setting := _SETTING.match(line.partition(comment)[0]):
                if "copy_no_hit" in (setting[1] + setting[4]).lower():
                    copies_unmatched = setting[3].upper().startswith(("T", "Y", "1"))
            elif content := line.partition(comment)[0].strip():
                rules.append(_rule(content, section))
        except (ValueError, re.error) as error:
            raise ReadError(path, str(error), number) from None
    if not rules:
        raise ReadError(path, "holds no rules; a GLM rule looks like `GONNA => GOING TO / [ ] __ [ ]`")
    return Glm(rules, copies_unmatched)


def read_glm(path: str | PathLike[str], encoding: str = "utf-8") -> Glm:
    """The rules in a file. Raises `ReadError`."""
    return parse_glm(load_source(Path(path), encoding).text, path)


def read_filter(
    path: str | PathLike[str] | None, format_name: str, encoding: str | None, plain: bool = False
) -> GlmFilter | None:
    """The filter for references that are to be written in a format, if there is a GLM.

    With `plain`, a rule that would write a class or an alternation leaves its words as they were said.
    """
    if path is None:
        return None
    glm = read_glm(path, encoding or "utf-8")
    if plain:
        rules = [rule if is_spoken(rule.target) else rule._replace(target=rule.source) for rule in glm.rules]
        glm = glm._replace(rules=rules)
    return glm.filter(format_name, "ref")
