"""A rulebook in short passages, ranked by keywords."""

import re
from collections.abc import Iterator
from itertools import zip_longest

from shoutan_common.keywords import Ranker, fold, telling_terms

PASSAGE_CHARACTERS = 240

# How parents ask, and how regulations put it.
SYNONYMS = {
    r"升段|升级|晋级|晋升|出线|名额|分数线|比例|能定段|[升定]\d+[段级]": "升段 升级 晋升 段位 定为",
    r"多少钱|费用|收费|交钱|[名赛]费|退费|退款": "报名费 参赛费 每人 退费 费用",
    r"几点|什么时候|何时|哪天|几号比|日程|开赛|签到|报到|几天": "比赛时间 日程 报到 开赛 起赛",
    r"(?<!坐)在哪(?!一?[台桌个组张])|地址|地点|赛场|怎么[走去]|场馆": "地点 赛场 地址",
    r"住哪|住宿|酒店|宾馆|饭|[午晚]餐": "酒店 住宿 食宿 午餐 用餐",
    r"用时|限时|计时|读秒|超时|多长时间|多久|分钟|包干": "每方 分钟 包干 读秒 超时 用时",
    r"迟到|来晚|晚到|缺席|请假|不来|弃权|退赛": "迟到 弃权 退赛",
    r"贴目|贴子|贴几|贴多少|让子|数子": "黑贴 贴目 规则",
    r"同分|分数一样|分一样|并列|小分|对手分|总得分|怎么排": "名次 相同 对手积分 总得分",
    r"奖|证书|录取": "奖励 录取 证书 奖杯",
    r"年龄|几岁|多大|资格|条件|能报|可以报": "资格 出生 年龄",
    r"电话|联系|咨询|找谁": "咨询 联系 电话",
    r"主办|承办|举办|谁办": "主办 承办",
    r"报名|截止": "报名 截止",
    r"[共比赛下]几[轮盘局]|多少轮|赛制|瑞士": "编排 赛制 竞赛办法",
    r"[赢胜输负]一[局盘场]|和棋|平局|轮空[得算有]": "一局 轮空得 和棋",
    r"申诉|仲裁|投诉|判罚|犯规|作弊|手机": "申诉 仲裁 裁判 判负 警告",
}

_CHAPTER = r"[一二三四五六七八九十]{1,3}、|第[一二三四五六七八九十]{1,3}[章条]"
_ITEM = r"[（(][一二三四五六七八九十\d]{1,3}[）)]"
_STARTS = re.compile(rf"\n|(?<![一二三四五六七八九十第、])(?={_CHAPTER})|(?<![第见])(?={_ITEM})")
_SENTENCES = re.compile(rf"(?s).{{1,{PASSAGE_CHARACTERS}}}(?:[。；]|$)|.{{1,{PASSAGE_CHARACTERS}}}")
_ANY_SYNONYM = re.compile("|".join(SYNONYMS))


class Passages:
    def __init__(self, rulebook: str) -> None:
        self.texts = list(_split(rulebook))
        self._ranker = Ranker(self.texts)

    def best(self, question: str, limit: int) -> list[str]:
        synonyms = [words for asks, words in SYNONYMS.items() if re.search(asks, question)]
        query = " ".join([question, *synonyms])
        telling = telling_terms(query)
        ranked = (self.texts[position] for position in self._ranker.best(query, limit))
        return [text for text in ranked if any(term in fold(text) for term in telling)]


def asks_about_regulations(question: str) -> bool:
    return bool(_ANY_SYNONYM.search(question))


def _split(rulebook: str) -> Iterator[str]:
    """An item is led by its chapter's heading, which often holds the word that is asked for."""
    heading = ""
    parts = list(filter(None, map(str.strip, _STARTS.split(rulebook))))
    for part, following in zip_longest(parts, parts[1:], fillvalue="一、"):
        if re.match(_CHAPTER, part):
            is_heading = re.fullmatch("[^。：:]{1,15}[：:]?", part) and not re.match(_CHAPTER, following)
            heading = part if is_heading else ""
        if part != heading:
            yield from (f"{heading} {sentences}".strip() for sentences in _SENTENCES.findall(part))
