"""The digest of a rulebook. The model only points at passages, so every word of it is the rulebook's own."""

from typing import Annotated

from pydantic import BaseModel, Field

from shoutan_common.db import Transaction
from shoutan_common.jobs import Job
from shoutan_common.llm.agents import DIGEST
from shoutan_common.messages.documents import DIGEST_LABELS, MAX_DIGEST_CHARACTERS, DigestRulebook
from shoutan_common.runtime import Runtime
from shoutan_extract.documents.agent import read_with_model
from shoutan_extract.documents.evidence import GAP, Evidence
from shoutan_tournament.rulebooks import find_rulebook, store_digest

Passages = Annotated[str, Field(max_length=MAX_DIGEST_CHARACTERS)] | None


class Digest(BaseModel):
    """Submit, for each topic, the rulebook's own words: the shortest whole clauses that state it, joined
    with ……, without headings. Null where the rulebook says nothing. "待定" and "不设奖励" are statements.
    """

    organiser: Passages = Field(description="主办单位, usually first. Not 承办, 协办 or a sponsor.")
    dates: Passages = Field(description="The days of play with check-in and starting times. No deadlines.")
    venue: Passages = Field(description="Where play is. If it says 见附表, quote that table's row instead.")
    groups: Passages = Field(description="Every group (组别), with any note on merging small ones.")
    eligibility: Passages = Field(description="Who may enter (参赛资格): age, certificate, residence.")
    format: Passages = Field(description="Under 竞赛办法: the pairing system and each group's rounds.")
    time_control: Passages = Field(description="Main time, byo-yomi (读秒), and the rule on lateness.")
    rules_and_komi: Passages = Field(description="The rule set, komi (贴子, 贴目), board size and 猜先.")
    scoring: Passages = Field(description="Points for a win, draw, loss and bye. Not the ranking order.")
    tie_breaks: Passages = Field(description="How places are ordered (名次), whole, with any formula.")
    promotion: Passages = Field(
        description="Every group's 升段 or 升级 rule, with extra places and minimums."
    )
    registration: Passages = Field(description="Under 报名: window, method, fees and refunds.")
    prizes: Passages = Field(description="Under 奖励 or 录取名次: places rewarded, and with what.")


async def digest_rulebook(runtime: Runtime, job: Job[DigestRulebook]) -> None:
    tournament_id, version = job.message.tournament_id, job.message.version
    rulebook = await find_rulebook(runtime.db, tournament_id)
    if rulebook is None or rulebook.version != version or rulebook.digest is not None:
        return
    submitted = await read_with_model(runtime, DIGEST, Digest, rulebook.text, tournament_id)
    async with job.finish() as tx:
        if submitted is None:
            await store_digest(tx, job.message, None, ["没有配置模型，摘要可以手动填写。"])
        else:
            await store_digest(tx, job.message, *_checked(submitted, Evidence(rulebook.text)))


async def fail_digest(_: Runtime, tx: Transaction, message: DigestRulebook, reason: str) -> None:
    await store_digest(tx, message, None, [f"摘要没有生成：{reason}"])


def _checked(submitted: Digest, evidence: Evidence) -> tuple[dict[str, str | None], list[str]]:
    digest: dict[str, str | None] = {}
    warnings = []
    for field, label in DIGEST_LABELS.items():
        quote = (getattr(submitted, field) or "").strip()
        found = evidence.find(quote, whole_clauses=True)
        digest[field] = found and found.replace(GAP, "；")
        if quote and not found:
            warnings.append(f"{label}：模型给的引文不在规程里，已舍弃。")
    return digest, warnings
