"""From a rule's flag to a finding: the place in the file, and the edits that fix it."""

from conventions import limits
from conventions.model.findings import Finding, Fix, Flag, Replace, Retime, Severity, seconds
from conventions.model.markup import fold
from conventions.model.source import Edit, Span
from conventions.model.tier import Utterance
from conventions.model.time import format_time
from conventions.reading.format import Format

# How much of a long line or utterance a finding keeps on each side of its place.
_SURROUNDINGS = 240


class Locator:
    """Places the flags of one document."""

    def __init__(self, format: Format) -> None:
        self._format = format
        self._token_spans: dict[tuple[int, int], list[Span]] = {}

    def finding(self, rule: str, severity: Severity, flag: Flag) -> Finding:
        utterance = flag.utterance
        if utterance is None:
            raise ValueError("a flag from a tier or document rule must name its utterance")
        tier, characters = utterance.tier, self._characters(flag, utterance)
        source = tier.source
        start, end = self._span(flag, utterance, characters)
        (line, column), (end_line, end_column) = source.position(start), source.position(end)
        lead = utterance.text[max(0, characters[0] - _SURROUNDINGS) : characters[0]].lstrip()
        return Finding(
            rule=rule,
            severity=severity,
            message=flag.message,
            path=str(source.path),
            line=line,
            column=column,
            end_line=end_line,
            end_column=end_column,
            text=source.text[start:end],
            utterance=utterance.id if tier.has_ids else None,
            speaker=tier.speaker or None,
            start=seconds(utterance.start),
            end=seconds(utterance.end),
            fix=self._fix(flag, utterance, characters),
            advice=flag.advice,
            tier=tier.name or None,
            recording=tier.recording or None,
            before=source.text[start - min(column - 1, _SURROUNDINGS) : start],
            after=source.lines[end_line - 1][end_column - 1 : end_column - 1 + _SURROUNDINGS],
            context=lead + utterance.text[characters[0] : characters[1] + _SURROUNDINGS].rstrip(),
            context_span=(len(lead), len(lead) + characters[1] - characters[0]),
            details=flag.details,
        )

    def _characters(self, flag: Flag, utterance: Utterance) -> Span:
        if flag.characters:
            return flag.characters
        if flag.tokens:
            # Remembered, or an utterance with many findings would take quadratic time.
            key = id(utterance.tier), utterance.index
            spans = self._token_spans.get(key) or self._token_spans.setdefault(key, utterance.token_spans())
            return spans[flag.tokens[0]][0], spans[flag.tokens[1]][1]
        text = utterance.text.rstrip()
        return len(text) - len(text.lstrip()), len(text)

    def _span(self, flag: Flag, utterance: Utterance, characters: Span) -> Span:
        place = utterance.place
        if flag.field == "times" and place.start and place.end:
            return min(place.start[0], place.end[0]), max(place.start[1], place.end[1])
        field: Span | None = getattr(place, flag.field) if flag.field in ("id", "start", "end") else None
        return field or place.locate(characters)

    def _fix(self, flag: Flag, utterance: Utterance, characters: Span) -> Fix | None:
        if isinstance(flag.fix, Retime):
            edits = self._retime(utterance, flag.field == "start", flag.fix.time)
            return Fix("unsafe", format_time(flag.fix.time, 2), tuple(edits)) if edits else None
        if isinstance(flag.fix, Replace):
            if flag.field == "id":
                span = utterance.place.id
                edits = [Edit(*span, flag.fix.text)] if span else []
            else:
                edits = self._replace(utterance, characters, flag.fix.text)
            return Fix(flag.fix.safety, flag.fix.text, tuple(edits)) if edits else None
        return None

    def _replace(self, utterance: Utterance, characters: Span, replacement: str) -> list[Edit]:
        text, (start, end) = utterance.text, characters
        is_only_token = len(utterance.tokens) < 2 and len(text) <= limits.TOKEN_CHARACTERS
        if not replacement and is_only_token and not fold(text[:start] + text[end:]).strip():
            # An utterance needs some text.
            return []
        if not replacement and not text[start - 1 : start].strip() and not text[end : end + 1].strip():
            # A whole token goes, and takes one space with it.
            if start > 1 and text[start - 1] == " ":
                start -= 1
            elif text[end : end + 1] == " ":
                end += 1
        return self._format.replace_text(utterance, (start, end), replacement)

    def _retime(self, utterance: Utterance, at_start: bool, time: int) -> list[Edit]:
        tier = utterance.tier
        later = utterance.index if at_start else utterance.index + 1
        meet = 0 < later < len(tier) and tier.ends[later - 1] == tier.starts[later]
        moves = [self._format.replace_time(tier[later], "start", time)] if at_start or meet else []
        moves += [self._format.replace_time(tier[later - 1], "end", time)] if not at_start or meet else []
        # ELAN's neighbours share one time slot, so their edits are the same edit.
        return sorted({edit for move in moves for edit in move}) if all(moves) else []
