"""The aligner: sclite's costs and tie order, for many pairs of utterances at once."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from conventions.scoring.alignment import Alignment
from conventions.scoring.long_pair import LongPair
from conventions.scoring.ragged import Ints, Ragged, bounds_of, ranges
from conventions.scoring.table import CORRECT, UNUSED, Table
from conventions.scoring.vocabulary import FIRST_WORD, SKIP_COST, START, Vocabulary

# The most cells in one table. A pair that needs more is aligned in blocks.
TABLE_CELLS = 1 << 19
LONG_PAIR_CELLS = 1 << 22
# Longer common endings are rare, and are left to the table.
LONGEST_ENDING = 32


def align(vocabulary: Vocabulary, reference: Ragged, hypothesis: Ragged, jobs: int = 1) -> Alignment:
    """Align each row of `reference` with the same row of `hypothesis`."""
    ending = _common_endings(vocabulary, reference, hypothesis)
    heights, widths = reference.lengths - ending + 1, hypothesis.lengths - ending + 1
    reference_fates = np.full(len(reference.values), CORRECT, np.uint8)
    hypothesis_fates = np.full(len(hypothesis.values), CORRECT, np.uint8)

    def align_batch(pairs: Ints) -> None:
        down = ranges(reference.bounds[pairs], heights[pairs] - 1)
        across = ranges(hypothesis.bounds[pairs], widths[pairs] - 1)
        words = reference.values.take(down), hypothesis.values.take(across)
        if len(down) * len(across) > LONG_PAIR_CELLS and len(pairs) == 1:
            fates = LongPair(vocabulary, *words).fates()
        else:
            fates = _batch_fates(vocabulary, *words, heights[pairs], widths[pairs])
        reference_fates[down], hypothesis_fates[across] = fates

    with ThreadPoolExecutor(jobs) as pool:
        list((pool.map if jobs > 1 else map)(align_batch, _batches(heights, widths)))
    reference_fates[reference.values < FIRST_WORD] = UNUSED
    hypothesis_fates[hypothesis.values < FIRST_WORD] = UNUSED
    return Alignment(vocabulary, reference, hypothesis, reference_fates, hypothesis_fates)


def _common_endings(vocabulary: Vocabulary, reference: Ragged, hypothesis: Ragged) -> Ints:
    """How many compulsory words each pair ends with on both sides. sclite always pairs those."""
    ending = np.zeros(len(reference), np.intp)
    room = np.minimum(reference.lengths, hypothesis.lengths)
    pairs = np.flatnonzero(room)
    compulsory = vocabulary.skip_cost == SKIP_COST
    for length in range(1, LONGEST_ENDING + 1):
        words = reference.values.take(reference.bounds[1:].take(pairs) - length)
        same = words == hypothesis.values.take(hypothesis.bounds[1:].take(pairs) - length)
        pairs = pairs.compress(same & compulsory.take(words))
        ending[pairs] = length
        pairs = pairs.compress(room.take(pairs) > length)
    return ending


def _batches(heights: Ints, widths: Ints) -> Iterator[Ints]:
    """Groups of pairs of about one height, so that little of each table is padding."""
    pairs = np.flatnonzero(heights + widths > 2)
    # Sixteen-bit keys sort by radix. Taller pairs need no order, since each is a batch of its own.
    pairs = pairs[np.minimum(heights[pairs], 2**16 - 1).astype(np.uint16).argsort(kind="stable")][::-1]
    columns = bounds_of(widths[pairs])
    first = 0
    while first < len(pairs):
        height = heights[pairs[first]]
        room = TABLE_CELLS // height if height < 2**16 - 1 else 0
        stop = max(int(columns.searchsorted(columns[first] + room, side="right")) - 1, first + 1)
        yield pairs[first:stop]
        first = stop


def _batch_fates(
    vocabulary: Vocabulary, reference: Ints, hypothesis: Ints, heights: Ints, widths: Ints
) -> tuple[Ints, Ints]:
    is_word_down = np.arange(heights.max()) < heights[:, None]
    is_word_down[:, 0] = False
    down = np.full(is_word_down.shape, START, np.int32)
    down[is_word_down] = reference
    bounds = bounds_of(widths)
    is_word_across = np.ones(bounds[-1], bool)
    is_word_across[bounds[:-1]] = False
    across = np.full(bounds[-1], START, np.int32)
    across[is_word_across] = hypothesis
    trace = Table(vocabulary, down, across, widths).trace(heights - 1, bounds[1:] - 1)
    return trace.reference[is_word_down], trace.hypothesis[is_word_across]
