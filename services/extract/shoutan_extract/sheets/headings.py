"""What a column's heading means. To teach the reader a new spelling, add it here."""

import re
from functools import lru_cache
from typing import Literal, NamedTuple

from shoutan_extract.sheets.values import numeral, word

Colour = Literal["black", "white"]

SPELLINGS = {
    "board": "台号 台次 桌号 桌次 台 桌 台位 台序 board table bo",
    "number": "编号 号码 号 签号 抽签号 参赛号 赛号 参赛编号 no id",
    "serial": "序号 序 #",  # A player's number, a board, or a mere count of the rows.
    "name": "姓名 名字 选手 棋手 运动员 队员 对局者 参赛者 参赛选手 学员 学生 name player",
    "team": "团队 单位 代表队 队名 队伍 代表单位 参赛单位 报名单位 团体 学校 道场 "
    "俱乐部 机构 培训机构 team club",
    "sex": "性别 sex gender",
    "grade": "段位 段级位 级位 级别 棋力 段级 级段位 等级 段/级位 段位/级位 grade",
    "points": "积分 上轮积分 上轮分 前轮积分 赛前积分 累计积分 个人积分 总积分 大分 胜分 场分 "
    "前分 上轮得分 上轮总分 累积积分 累积分 累计分 已得分 points pts",
    "score": "得分 分数 分 score",  # This game's, or the total so far.
    "result": "成绩 结果 比分 胜负 赛果 胜者 胜方 本轮得分 先:后 黑:白 result",
    "versus": "vs : - 对",
    "rank": "名次 排名 最终名次 rank place",
    "opponent": "对手 对手号 对手编号 对手序号 对号 opponent",
    "colour": "先后 先后手 先/后 黑白 黑/白 执子",
    "opponent_points": "对手分 小分 对手积分 对手总分 sos",
    "total_score": "总得分",
    "total": "总分",  # 总得分 beside a column of points, and otherwise the points themselves.
    "group": "组别 分组 组 参赛组别 报名组别 group",
    "round": "轮次 轮 round",
    "other": "备注 签名 签字 确认 犯规 警告 累进分 胜局 胜局数 直胜 "
    "电话 联系电话 手机 手机号 身份证号 年龄 教练",
}
SIDES: dict[Colour | None, str] = {
    "black": "执黑方?|[黑先][方棋手]?|black",
    "white": "执白方?|[白后][方棋手]?|white",
    None: "[甲乙左右ab]方|[甲乙]",
}

_FIELDS = {spelling: field for field, spellings in SPELLINGS.items() for spelling in spellings.split()}
_SIDE_PATTERNS = {
    colour: re.compile(rf"(?:{side})[-_/]?(?P<after>.*)|(?P<before>.+?)[-_(](?:{side})\)?")
    for colour, side in SIDES.items()
}
_QUALIFIER = re.compile(
    r"^(?:选手|棋手|运动员|学员|学生|参赛|所属|所在|现有?|当前|本轮|比赛|对局)|(?:名称|[12ab甲乙])$"
)
_ROUND = re.compile(r"(?:第?([\d一二三四五六七八九十]{1,3})轮|r(?:ound)?(\d\d?))(.*)")


class Heading(NamedTuple):
    """`field` is a key of SPELLINGS, or "side" or "meeting" for a label such as 黑方 or 第1轮."""

    field: str
    colour: Colour | None = None
    round: int | None = None


@lru_cache(maxsize=4096)
def read_heading(cell: str) -> Heading | None:
    if not cell or cell.isdecimal() or len(cell) > 20:
        return None
    text = word(cell)
    if text in ("先:后", "黑:白"):
        return Heading("result", "black")
    text = text.strip("*.:") or text
    if field := _field(text):
        return Heading(field)
    if (numbered := _ROUND.fullmatch(text)) and (field := _field(numbered[3]) if numbered[3] else "meeting"):
        return Heading(field, round=numeral(numbered[1] or numbered[2]))
    for colour, pattern in _SIDE_PATTERNS.items():
        if sided := pattern.fullmatch(text):
            rest = sided["after"] or sided["before"]
            if field := _field(rest) if rest else "side":
                return Heading(field, colour)
    # A remark in brackets, as in 积分(上轮) or 姓名(必填).
    return read_heading(text.partition("(")[0]) if text.endswith(")") and "(" in text else None


def _field(text: str) -> str | None:
    return _FIELDS.get(text) or _FIELDS.get(_QUALIFIER.sub("", text)) or _FIELDS.get(text.rstrip("12ab甲乙"))
