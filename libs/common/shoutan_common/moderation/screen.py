"""Checks a model's text while it streams, before any of it is shown."""

import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from uuid import UUID

from shoutan_common.llm.errors import ContentRefused, ModelError
from shoutan_common.moderation.controls import controls_of
from shoutan_common.moderation.errors import RiskyOutput
from shoutan_common.moderation.findings import PASS, Finding, listed, record, worst
from shoutan_common.moderation.sec_check import OVERLAP, SecCheck
from shoutan_common.moderation.words import WordList
from shoutan_common.runtime import Runtime

Show = Callable[[str], Awaitable[None]]

# WeChat's first piece is short, so that the answer starts soon. Later ones grow, to spare its quota.
FIRST_PIECE = 32
LONGEST_WAIT = 400
# A piece's end waits for the next piece, so that a phrase this long is judged whole before any of it shows.
UNSETTLED_TAIL = 16


class Screen:
    def __init__(self, show: Show, risky_words: WordList, sec_check: SecCheck | None) -> None:
        self.text = ""
        self.finding = PASS
        self.seconds = 0.0  # Spent on checking.
        self._show = show
        self._risky_words = risky_words
        self._sec_check = sec_check
        self._shown = self._scanned = self._judged = 0  # Indexes into the text.

    async def write(self, text: str) -> bool:
        """Whether all so far is still held back."""
        self.text += text
        await self._release(more_to_come=True)
        return not self._shown

    async def flush(self) -> None:
        await self._release(more_to_come=False)

    async def _release(self, more_to_come: bool) -> None:
        started = time.perf_counter()
        try:
            clear = min(self._clear_of_words(more_to_come), await self._clear_with_wechat(more_to_come))
        finally:
            self.seconds += time.perf_counter() - started
        if clear > self._shown:
            text, self._shown = self.text[self._shown : clear], clear
            await self._show(text)

    def _clear_of_words(self, more_to_come: bool) -> int:
        word, self._scanned = self._risky_words.scan(self.text, self._scanned, more_to_come=more_to_come)
        if word:
            self._note(listed(word, "risky"))
        return self._scanned

    async def _clear_with_wechat(self, more_to_come: bool) -> int:
        if self._sec_check is None:
            return len(self.text)
        enough = min(max(2 * self._judged, FIRST_PIECE), LONGEST_WAIT) if more_to_come else 1
        if len(self.text) - self._judged >= enough:
            self._note(await self._sec_check.judge(self.text[max(self._judged - OVERLAP, 0) :]))
            self._judged = len(self.text)
        return self._judged - UNSETTLED_TAIL if more_to_come else self._judged

    def _note(self, finding: Finding) -> None:
        self.finding = worst([self.finding, finding])
        if self.finding.verdict == "risky":
            raise RiskyOutput


@asynccontextmanager
async def screen_output(runtime: Runtime, user_id: UUID, turn_id: UUID, show: Show) -> AsyncIterator[Screen]:
    """Give `write` to the model as its `on_text`. Raises `RiskyOutput` and `AiSwitchedOff`."""
    controls = await controls_of(runtime)
    screen = Screen(show, controls.risky_words, await SecCheck.for_user(runtime, user_id))
    try:
        async with controls.while_ai_enabled():
            try:
                yield screen
            except ModelError as error:
                if not isinstance(error, ContentRefused):
                    await screen.flush()
                raise
            await screen.flush()
    finally:
        if screen.text:
            finding = worst([screen.finding, listed(controls.review_words.find(screen.text), "review")])
            await record(runtime.db, finding, "output", screen.text, user_id, turn_id)
