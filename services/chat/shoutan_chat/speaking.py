"""The facts in words: a model's where possible, and otherwise plain sentences, which are free."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any

from shoutan_chat.facts import Facts
from shoutan_chat.settings import chat_settings
from shoutan_chat.store import OpenTurn, Outcome
from shoutan_chat.timing import Stopwatch
from shoutan_common.bus.answers import AnswerWriter
from shoutan_common.coins import NO_COINS
from shoutan_common.db import Transaction
from shoutan_common.jobs import Job
from shoutan_common.llm.agents import CHAT
from shoutan_common.llm.errors import ModelError, PromptTooLong
from shoutan_common.llm.request import ChatMessage
from shoutan_common.llm.run import Run
from shoutan_common.llm.tools import Tool
from shoutan_common.messages.answers import Done, Failed
from shoutan_common.messages.billing import Account
from shoutan_common.messages.chat import AnswerTurn
from shoutan_common.moderation import AI_LABEL, AiSwitchedOff, RiskyOutput, screen_output
from shoutan_common.runtime import Runtime

NO_MODEL = "未启用 AI 模型，只能提供基本信息。"


@dataclass
class Speaker:
    runtime: Runtime
    job: Job[AnswerTurn]
    turn: OpenTurn
    answer: AnswerWriter
    watch: Stopwatch
    by_model: bool = False  # The model has said a word, and so is paid for.
    _run: Run | None = None
    _overflowed: bool = False
    _failure: Failed | None = None

    async def speak(self, facts: Facts, messages: Sequence[ChatMessage], tools: Sequence[Tool[Any]]) -> None:
        turn = self.turn
        account = Account(user_id=turn.user_id, turn_id=turn.id, tournament_id=turn.tournament_id)
        self._run = self.runtime.models.start(CHAT, account, self.job.send_with_ending)
        if turn.stop_requested or self.answer.stopped:
            return self.answer.stop()
        if self._run is None or not self.job.message.paid:
            return await self._speak_plainly(facts, NO_COINS if self._run else NO_MODEL)
        try:
            async with self.answer.until_stopped():
                await self._converse(self._run, messages, tools)
        except RiskyOutput as error:
            await self.answer.replace(str(error))
        except AiSwitchedOff as error:
            self._failure = Failed(message=str(error))
        except ModelError as error:
            self._overflowed = isinstance(error, PromptTooLong)
            await self._speak_plainly(facts, str(error))

    @property
    def coins(self) -> int:
        return self._run.coins if self._run and self.by_model and not self._failure else 0

    async def end(self, tx: Transaction, coins: int) -> Outcome:
        usages = [cost.usage for cost in self._run.costs] if self._run else []
        done = Done(
            prompt_tokens=sum(usage.prompt_tokens for usage in usages),
            completion_tokens=sum(usage.completion_tokens for usage in usages),
            coins=coins,
            stopped=self.answer.stopped,
            ai_label=AI_LABEL if self.by_model else None,
        )
        half_context = chat_settings(self.runtime).chat_context_tokens / 2
        return Outcome(
            status="failed" if self._failure else "stopped" if done.stopped else "done",
            answer=self.answer.text,
            by_model=self.by_model,
            coins=coins,
            transcript=await self.answer.end(tx, self._failure or done),
            crowded=self._overflowed or any(usage.prompt_tokens >= half_context for usage in usages),
        )

    async def _converse(self, run: Run, messages: Sequence[ChatMessage], tools: Sequence[Tool[Any]]) -> None:
        async def hear(text: str) -> bool:
            if not self.by_model:
                self.by_model = True
                self.watch.lap("first_token")
            return await screen.write(text)

        with ExitStack() as afterwards:  # The screen checks the answer's end as its block is left.
            async with screen_output(
                self.runtime, self.turn.user_id, self.turn.id, self.answer.say
            ) as screen:
                afterwards.callback(lambda: self.watch.note("moderation", screen.seconds))
                await run.converse(messages, tools, on_text=hear)

    async def _speak_plainly(self, facts: Facts, why_no_more: str) -> None:
        gap = "\n\n" if self.answer.text else ""
        await self.answer.say(f"{gap}{facts.plain_answer}\n（{why_no_more}）")
