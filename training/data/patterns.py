"""Values that a regular expression allows, to show the network their shape."""

import random
import re
from collections.abc import Sequence
from typing import Any

from runtime.errors import DataError

SAMPLES = 50
_LONGEST_OPEN_REPEAT = 8
_MOST_REPEATS = 500


class _Bounded(random.Random):
    """Keeps samples short, and the same from run to run: rstr draws from sets."""

    repeats = 0

    def choice(self, options: Sequence[Any]) -> Any:  # type: ignore[override]
        return super().choice(sorted(options) if isinstance(options[0], str) else options)

    def randint(self, least: int, most: int) -> int:
        times = super().randint(least, max(least, min(most, least + _LONGEST_OPEN_REPEAT)))
        self.repeats += times
        if self.repeats > _MOST_REPEATS:
            raise OverflowError
        return times


def samples(pattern: str, where: str) -> list[str]:
    """Empty if the pattern can't be sampled."""
    from rstr.xeger import Xeger

    try:
        re.compile(pattern)
    except (re.error, OverflowError, RecursionError) as error:
        raise DataError(f"{where}: {pattern!r:.200} is not a valid regular expression ({error}).") from None
    drawn = []
    for seed in range(SAMPLES):
        try:
            drawn.append(" ".join(Xeger(_Bounded(seed)).xeger(pattern).split()))
        except (OverflowError, LookupError, RecursionError):
            continue
    return [sample for sample in dict.fromkeys(drawn) if sample]
