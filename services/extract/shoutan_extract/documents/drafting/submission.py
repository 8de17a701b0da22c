"""What the model submits for a tournament. Fields are named as their columns; descriptions are the rules."""

from datetime import date
from typing import Annotated, Generic, TypeVar

from pydantic import BaseModel, Field

from shoutan_common.messages import Text
from shoutan_common.tables.tournaments import Category
from shoutan_tournament.rules.regulations import MAX_ROUNDS, PromotionRule, Ranking, Scoring

Value = TypeVar("Value")

Words = Annotated[Text, Field(min_length=1, max_length=200)]
Rounds = Annotated[int, Field(ge=1, le=MAX_ROUNDS)]
Yuan = Annotated[float, Field(ge=0, le=100_000)]
MAX_GROUPS = 60


class Cited(BaseModel, Generic[Value]):
    value: Value
    quote: str = Field(default="", description="The document's own words that state this value.")


class GroupSubmission(BaseModel):
    name: Text = Field(min_length=1, max_length=50, description="As written, without notes in brackets.")
    rounds: Cited[Rounds] | None = Field(
        default=None,
        description="Under 竞赛办法. A figure for a class of groups (级位组) holds for each of them. "
        "Not one day's rounds. Null if it depends on the entries (视人数而定).",
    )
    fee: Cited[Yuan] | None = Field(
        default=None,
        description="The entry fee for one player, in yuan, under 报名 or 经费. Not lodging, insurance or "
        "a certificate. With discounts, the ordinary price. 0 only if it is said to be free.",
    )
    scoring: Cited[Scoring] | None = Field(
        default=None, description="Under 竞赛办法. Null unless the points for a win are written."
    )
    ranking: Cited[Ranking] | None = Field(
        default=None,
        description="How individual places are ordered, under 竞赛办法 or 名次. A formula's terms are not "
        "criteria. Null if any criterion before warnings and lots is not among the choices.",
    )
    promotion: Cited[PromotionRule | None] | None = Field(
        default=None,
        description="Under 升段办法 or 定级办法. Quote every sentence that bears on this group, shared ones "
        "on rounding, girls and group size included. If the rule does not fit the form whole, give the "
        "quote with a null value: it is then shown as text. Null if the document says nothing.",
    )


class Submission(BaseModel):
    """Submit the tournament that the document announces."""

    not_a_rulebook: Text | None = Field(
        default=None,
        max_length=200,
        description="Null for regulations or a notice of one Go tournament. For anything else (news, "
        "results, an advertisement) say in Chinese what it is, and leave out every other field.",
    )
    name: Cited[Words] | None = Field(
        default=None,
        description="The title, word for word, without 关于举办, 竞赛规程, 通知 or advertising around it. "
        "Keep its year, even if play is in another.",
    )
    category: Cited[Category] | None = Field(
        default=None,
        description="What the title calls it. If it does not say, by what is awarded: 段级位赛 for both "
        "dan and kyu grades. In doubt, 其他.",
    )
    organiser: Cited[Words] | None = Field(
        default=None, description="主办单位, word for word, all of them. Not 承办, 协办 or a sponsor."
    )
    start_date: Cited[date] | None = Field(
        default=None,
        description="The first day of play, under 比赛时间; not a day of check-in only. The year written "
        "with it beats the title's. With none, the first such day after the document's date.",
    )
    end_date: Cited[date] | None = Field(
        default=None, description="The last day of play: 10月3—4日 ends on the 4th. For one day, the start."
    )
    registration_opens: Cited[date] | None = Field(
        default=None, description="Under 报名. For 即日起, the document's own date, or null if it has none."
    )
    registration_deadline: Cited[date | None] | None = Field(
        default=None,
        description="The last day to register; quote the whole sentence. With no year, the year that puts "
        "it shortly before the event. 赛前5天: count back from the start. 额满为止 with no date: the day "
        "registration opens, or a null value if that is unknown. Not a deadline for refunds or payment. "
        "Null if missing.",
    )
    venue: Cited[Words] | None = Field(
        default=None,
        description="Where play is, with its address, word for word. 见附表 means that it is in a table at "
        "the end. Null for 待定 or 另行通知.",
    )
    hotel: Cited[Words] | None = Field(
        default=None, description="The hotel offered and its price, word for word; often in the last table."
    )
    contact: Cited[Words] | None = Field(
        default=None,
        description="Whom to ask, with telephone or WeChat, word for word; under 报名 or at the end. "
        "Join several with ……. Not the hotel's.",
    )
    groups: list[GroupSubmission] = Field(
        default=[],
        max_length=MAX_GROUPS,
        description="Each group that is paired by itself, under 组别, in order. 级位组 may be a class.",
    )
