"""The shape of a test set that is to be drawn."""

from dataclasses import dataclass

from conventions.settings.options import PathName
from conventions.support import limits
from conventions.support.errors import ConfigError


@dataclass(frozen=True)
class Plan:
    """The size and shape of a set for `select_testset`. Raises `ConfigError` for a number out of range."""

    speakers: int = 20
    sentences: int = 15
    """For each speaker. No two in the set are the same."""
    seed: int = 0
    prompts: bool = False
    """The pool is sentences to record, though it seems to name speakers."""
    closed: bool = False
    """Draw only sentences whose words are all in the lexicon."""
    within: PathName | None = None
    """A wider word list that every word must be in, for an open vocabulary."""
    any_gender: bool = False
    min_words: int = 1
    max_words: int | None = None
    shared: int = 0
    """Further sentences, each said by the same `shared_by` speakers, or by all if there are fewer."""
    shared_by: int = 10
    repeated: int = 0
    """Speakers who each say one further sentence `takes` times."""
    takes: int = 5

    def __post_init__(self) -> None:
        least = dict(speakers=1, sentences=1, min_words=1, seed=0, shared=0, repeated=0, shared_by=2, takes=2)  # noqa: C408
        for name, bound in least.items():
            if not bound <= (value := getattr(self, name)) < 2**32:
                fault = f"must be at least {bound}" if value < bound else "is too large"
                raise ConfigError(f"--{name.replace('_', '-')} {fault}")
        size = self.speakers * self.sentences + self.shared * self.sharers + self.repeated * self.takes
        if size > limits.SELECTED_UTTERANCES:
            raise ConfigError(f"{size:,} utterances are over the limit of {limits.SELECTED_UTTERANCES:,}")

    @property
    def sharers(self) -> int:
        return min(self.shared_by, self.speakers)

    def fits(self, words: int) -> bool:
        return self.min_words <= words and (self.max_words is None or words <= self.max_words)
