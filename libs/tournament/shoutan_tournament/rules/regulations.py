"""A group's rules as data. The descriptions are what a model reads when it submits them."""

import math
from fractions import Fraction
from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, model_validator

MAX_ROUNDS = 30

Sex = Literal["male", "female"]
Rounding = Literal["half_up", "up", "down", "unstated"]
Criterion = Literal[
    "points", "opponent_points", "total_score", "progressive_points", "wins", "head_to_head", "best_beaten"
]
Ranking = Annotated[
    tuple[Criterion, ...],
    Field(
        min_length=1,
        max_length=7,
        description="排名依据，按规程写明的先后顺序：points 积分（大分），opponent_points 对手分（小分），"
        "total_score 总得分，progressive_points 累进分，wins 胜局数，head_to_head 直胜，"
        "best_beaten 所胜对手的最高积分。“名次按总得分排列”只填 total_score。警告、抽签、加赛不填。",
    ),
]
Words = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, pattern=r"^[^\x00]*$")]

DEFAULT_RANKING: Ranking = ("points", "opponent_points", "progressive_points")


class Rule(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class Scoring(Rule):
    """A loss scores nothing. Points are whole or half, so floats hold their sums exactly."""

    win: float = Field(default=2, gt=0, le=10, multiple_of=0.5, description="胜一局的得分，通常是 2 或 1。")
    draw: float | None = Field(
        default=None, ge=0, multiple_of=0.5, description="和棋的得分；没写则为 null，按胜局的一半计。"
    )
    bye: float | None = Field(
        default=None, ge=0, multiple_of=0.5, description="轮空的得分；没写则为 null，按胜局计。"
    )
    bye_opponent: Literal["zero", "lowest"] = Field(
        default="zero", description="轮空那一轮的对手分：zero 计 0 分，lowest 计全组最低积分。没写则为 zero。"
    )

    @property
    def for_draw(self) -> float:
        return self.win / 2 if self.draw is None else self.draw

    @property
    def for_bye(self) -> float:
        return self.win if self.bye is None else self.bye

    @property
    def bye_is_a_win(self) -> bool:
        return self.for_bye == self.win

    @model_validator(mode="after")
    def _nothing_beats_a_win(self) -> Self:
        if max(self.for_draw, self.for_bye) > self.win:
            raise ValueError("和棋和轮空的得分不能高于胜局")
        return self


class Tier(Rule):
    """One way to be promoted: by rank (`top`, `percent` or `fraction`), by wins, or by both."""

    award: Words = Field(max_length=40, description="达到后得到什么，照规程写，如“定为1段”“升2级”“定15级”。")
    top: int | None = Field(
        default=None, ge=1, le=10_000, description="“前N名”的 N，从第1名数起：“第4至8名”填 8。"
    )
    percent: float | None = Field(default=None, gt=0, le=100, description="按参赛人数的百分比：35% 填 35。")
    fraction: str | None = Field(
        default=None,
        pattern=r"^[1-9][0-9]?/[1-9][0-9]?$",
        description="按参赛人数的几分之几：前1/6 填“1/6”。",
    )
    min_wins: int | None = Field(
        default=None,
        ge=0,
        le=MAX_ROUNDS,
        description="至少胜几局：“胜2至3局”填 2，“全胜”填轮数，“其余”填 0。只看名次则为 null。",
    )
    sex: Sex | None = Field(default=None, description="只在男子（male）或女子（female）中排名时填写。")

    @property
    def share(self) -> Fraction | None:
        if self.percent is not None:
            return Fraction(str(self.percent)) / 100
        return Fraction(self.fraction) if self.fraction else None

    @property
    def by_rank(self) -> bool:
        return self.top is not None or self.share is not None

    @model_validator(mode="after")
    def _has_one_measure(self) -> Self:
        if sum(cut is not None for cut in (self.top, self.percent, self.fraction)) > 1:
            raise ValueError("top、percent、fraction 只能填一个")
        if not self.by_rank and self.min_wins is None:
            raise ValueError("top、percent、fraction、min_wins 至少填一个")
        if (self.share or 0) > 1:
            raise ValueError("比例不能大于 1")
        return self


class GirlPlace(Rule):
    """One more place, outside the quota, for the best girl who missed it."""

    min_points: float = Field(default=0, ge=0, le=300, description="她至少要有的积分；没写则为 0。")
    only_if_none_promoted: bool = Field(default=True, description="是否只在没有女棋手升段时才给。")


class PromotionRule(Rule):
    tiers: tuple[Tier, ...] = Field(
        max_length=10,
        description="各档条件，最高的一档在前，棋手得到最先满足的一档。本组不升段升级则为空列表。",
    )
    rounding: Rounding = Field(
        default="unstated",
        description="名额遇小数时：half_up 四舍五入，up 进一，down 舍去。没写则为 unstated，不要猜。",
    )
    girl_place: GirlPlace | None = Field(default=None, description="不占名额的一个女子名额；没有则为 null。")
    min_players: int | None = Field(
        default=None, ge=1, le=10_000, description="“不足N人不升段”的 N；没有则为 null。"
    )

    def places(self, tier: Tier, entrants: int) -> tuple[int, int]:
        """The fewest and the most places that a tier offers, which differ where rounding is not stated."""
        if tier.share is None:
            return (min(tier.top or entrants, entrants),) * 2
        exact = tier.share * entrants
        down, nearest, up = math.floor(exact), math.floor(exact + Fraction(1, 2)), math.ceil(exact)
        places = {"half_up": nearest, "up": up, "down": down}.get(self.rounding)
        return (down, up) if places is None else (places, places)


class GroupRules(Rule):
    """Null means "not stated". There is no outlook until the first four are set."""

    rounds: int | None = Field(default=None, ge=1, le=MAX_ROUNDS, description="本组共赛几轮；未定则为 null。")
    scoring: Scoring | None = Field(default=None, description="计分办法；没写则为 null。")
    ranking: Ranking | None = None
    promotion: PromotionRule | None = Field(
        default=None, description="升段升级办法。没写，或不能完整地用这些字段表示，则为 null。"
    )
    promotion_text: Words | None = Field(
        default=None, max_length=2000, description="本组升段升级办法的原文。"
    )
