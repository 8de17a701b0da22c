"""What each tool takes. The docstrings tell the model when to use it, and are paid for in every prompt."""

from typing import Any
from uuid import UUID

from pydantic import BaseModel, ConfigDict, model_validator

from shoutan_common.messages import Text


def _bare(schema: dict[str, Any]) -> None:
    """Types alone: defaults, formats and "or null" cost tokens and tell the model nothing."""
    for name, field in schema["properties"].items():
        schema["properties"][name] = {"type": field.get("anyOf", [field])[0]["type"]}


class Arguments(BaseModel):
    model_config = ConfigDict(json_schema_extra=_bare, coerce_numbers_to_str=True, str_max_length=200)

    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, given: Any) -> Any:
        """Models write null or "" for what they mean to leave out."""
        return {k: v for k, v in given.items() if v not in (None, "")} if isinstance(given, dict) else given


class Search(Arguments):
    """问到别的赛事时，按名称或地点查它的tournament_id。其他工具不填则是本赛事。"""

    keyword: Text = ""


class InTournament(Arguments):
    """查赛事的时间、地点、组别、人数和进度。"""

    tournament_id: UUID | None = None


class InRulebook(InTournament):
    """查竞赛规程的原文，如报名、用时、判罚、奖励。"""

    question: str


class InGroup(InTournament):
    """查升段升级的办法、名额、分数线和官方名单。"""

    group: str | None = None


class InRankings(InGroup):
    """查一个组的名次，可指定第几轮后、从第几名起。"""

    after_round: int | None = None
    from_rank: int = 1


class InRound(InGroup):
    """查一个组某轮的全部对阵和胜负，默认最新一轮。"""

    round: int | None = None
    from_board: int | None = None


class ForPlayer(InGroup):
    """按姓名、编号或单位查棋手的对阵、战绩、名次和升段形势。"""

    player: str
