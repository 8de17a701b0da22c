"""WeChat's msgSecCheck v2, for one user's text."""

import asyncio
from dataclasses import dataclass
from typing import Self
from uuid import UUID

from sqlalchemy import text as sql

from shoutan_common.moderation.findings import PASS, Finding, worst
from shoutan_common.runtime import Runtime
from shoutan_common.wechat import WeChat, WeChatError, wechat_of
from shoutan_common.wechat.errors import NO_ANSWER

MAX_PIECE = 2_500
OVERLAP = 100
PATIENCE_SECONDS = 2.0
COMMENT_SCENE = 2

_OPENID = sql("SELECT openid FROM users WHERE id = :id")


def pieces(text: str) -> list[str]:
    starts = range(0, max(len(text) - OVERLAP, 1), MAX_PIECE - OVERLAP)
    return [piece for start in starts if (piece := text[start : start + MAX_PIECE]).strip()]


@dataclass(frozen=True)
class SecCheck:
    wechat: WeChat
    openid: str

    @classmethod
    async def for_user(cls, runtime: Runtime, user_id: UUID) -> Self | None:
        """None for a guest: WeChat checks only its own users' text."""
        wechat = wechat_of(runtime)
        openid = wechat and await runtime.db.value(_OPENID, {"id": user_id})
        return cls(wechat, openid) if wechat and openid else None

    async def judge(self, text: str) -> Finding:
        return worst(await asyncio.gather(*map(self._judge_piece, pieces(text))))

    async def _judge_piece(self, piece: str) -> Finding:
        body = {"content": piece, "version": 2, "scene": COMMENT_SCENE, "openid": self.openid}
        try:
            async with asyncio.timeout(PATIENCE_SECONDS):
                result = (await self.wechat.call("/wxa/msg_sec_check", body)).get("result", {})
        except TimeoutError:
            return Finding("not_checked", "slow")
        except WeChatError as error:
            return Finding("not_checked", error.kind, str(error.code))
        match result.get("suggest"):
            case "pass":
                return PASS
            case "review" | "risky" as verdict:
                return Finding(verdict, "wechat", str(result.get("label", "")))
        return Finding("not_checked", "outage", str(NO_ANSWER))
