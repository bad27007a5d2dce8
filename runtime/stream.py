"""One utterance, parsed again as it grows: a parse is too quick to need an incremental network."""

from collections.abc import Callable

from .errors import InputError
from .inputs import check_text
from .results import Result


class Stream:
    def __init__(self, parse: Callable[[str], Result]) -> None:
        self._parse = parse
        self._result = parse("")
        self._finished = False

    def feed(self, text: str) -> Result:
        """Append `text`, spaces included, and return the result so far."""
        return self.update(self._result.text + check_text(text))

    def update(self, text: str) -> Result:
        """Replace the text so far, and return its result."""
        if self._finished:
            raise InputError("This stream is finished. Call engine.stream() for the next utterance.")
        self._result = self._parse(check_text(text))
        return self._result

    def finish(self) -> Result:
        """End the utterance. The result equals `parse` of the final text."""
        if not self._finished:
            self.update(self._result.text)  # the engine's values, or the time, may have changed since the last word
        self._finished = True
        return self._result
