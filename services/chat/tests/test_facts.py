"""What code finds before any model is called."""

from collections import defaultdict
from uuid import UUID

import pytest
from hypothesis import given
from hypothesis import strategies as st

from shoutan_chat.facts import find_facts
from shoutan_chat.library import Library
from shoutan_chat.passages import PASSAGE_CHARACTERS, Passages
from shoutan_chat.prompt import build_messages, system_prompt
from shoutan_chat.reading.subject import Focus
from shoutan_testing.assistant import RULEBOOK, Visit, import_demo, labelled_questions


@pytest.fixture(scope="module")
def loaded():
    return {}


@pytest.fixture
async def demo(system, runtime, loaded):
    """Imported once, since a dossier is only read and outlives its database."""
    if not loaded:
        await system.start("gateway", "extract")
        library = Library(runtime)
        await library.open()
        loaded["demo"] = await library.dossier(UUID(await import_demo(await system.admin())))
    return loaded["demo"]


def converse(dossier, *questions):
    focus = Focus()
    for number, question in enumerate(questions, 1):
        facts = find_facts(dossier, question, focus, number)
        focus = Focus.model_validate_json(facts.focus.model_dump_json())
    return facts


def test_the_labelled_questions(demo):
    missed, wrong, count = defaultdict(list), [], defaultdict(int)
    for question in labelled_questions():
        facts = converse(demo, *question.earlier, question.text)
        messages = build_messages(system_prompt(None, demo.context, ""), [], facts.for_model, question.text)
        count[question.part] += 1
        if not question.has_its_facts(messages):
            missed[question.part].append(question.text)
        if question.wrong_players([card.model_dump() for card in facts.cards]):
            wrong.append(question.text)
    print(dict(count), dict(missed), wrong)
    assert wrong == []
    assert missed["tuning"] == []
    assert len(missed["unseen"]) <= count["unseen"] / 10


def test_the_promotion_rule_is_said_once_though_two_cards_hold_it(demo):
    facts = converse(demo, "林知远能升段吗")
    [rule] = [card.text for card in facts.cards if card.kind == "promotion"]
    assert facts.plain_answer.count(rule) == "".join(facts.for_model).count(rule) == 1


def test_any_text_can_be_asked_and_every_name_finds_its_bearers(demo):
    for player in demo.tournament.players:
        cards = converse(demo, f"{player.name}下一轮对谁").cards
        assert {card.name for card in cards if card.kind == "player"} == {player.name}

    pieces = "林知远 沈宁 陈子涵 他 我家 叫 定段组 一段 第 轮".split()  # noqa: SIM905
    pieces += "号 台 前 名 0 99 十 千 零 升 到 - 小松 静 呢 排名 c 组 女儿 另一个".split()  # noqa: SIM905

    @given(
        st.lists(
            st.lists(st.sampled_from(pieces) | st.text(max_size=3), max_size=12).map("".join), min_size=1
        )
    )
    def ask(questions):
        assert converse(demo, *questions).plain_answer

    ask()


@pytest.mark.parametrize("line_break", ["\n", ""])
def test_a_rulebook_on_one_line_gives_the_same_passage(line_break):
    [best] = Passages(RULEBOOK.read_text().replace("\n", line_break)).best("来晚了怎么办", 1)
    assert best == "七、竞赛办法 （三）每方30分钟包干，超时判负。迟到满15分钟作弃权，连续两轮弃权者不再编排。"


@given(st.text("规程。；\n一、（）a", max_size=40), st.integers(1, 30))
def test_passages_are_short_and_lose_no_words(text, times):
    passages = Passages(f"。{text}规。".replace("一、", "") * times).texts
    assert all(len(passage) <= PASSAGE_CHARACTERS + 17 for passage in passages)
    assert "".join(passages).count("规") >= (text.count("规") + 1) * times


# Each conversation, and the numbers of the players whose cards its last question gets.
FOLLOW_UPS = {
    "我儿子林知远 > 我女儿叶语桐 > 我儿子第几台": "33",
    "我儿子林知远，女儿叶语桐，他们下一轮对谁 > 女儿几分": "7",
    "我儿子林知远 > 我女儿几分": "",
    "我家两个孩子林知远和叶语桐 > 我家孩子下一轮对谁": "33 7",
    "我家孩子是林知远 > 陈语桐是我家孩子的对手吗 > 我家孩子排第几": "33",
    "我家孩子是林知远 > 我家孩子排在高浩然前面吗 > 我家孩子排第几": "33",
    "我家孩子是林知远 > 高浩然几分，我家孩子呢 > 我家孩子排第几": "33",
    "我家孩子是林知远 > 我是问陈语桐 > 我家孩子排第几": "33",
    "我家孩子是林知远 > 说错了，是林望舒 > 我家孩子对谁": "11",
    "高浩然几分 > 林知远是我儿子 > 我家孩子排第几": "33",
    "高浩然几分 > 我家孩子今年8岁，叫林知远 > 娃排第几": "33",
    "我家孩子的同学叫高浩然，他几分 > 我家孩子对谁": "",
    "林知远对谁 > 帮我查下豆豆，他在几台": "",
    "林知远对谁 > Kevin几分 > 他对谁": "",
    "林知远对谁 > 王胜几分": "",
    "林知远对谁 > 李想下一轮对谁": "",
    "林知远对谁 > 1段组第一名他几分": "",
    "林知远对谁 > 我们3号到，来得及吗": "",
    "林知远对谁 > 8号还有比赛吗": "",
    "林知远对谁 > 2号馆第几台": "33",
    "林知远对谁 > 天气怎么样 > 他下一轮对谁": "33",
    "林知远对谁 > 大概排第几": "33",
    "林知远对谁 > 还要赢几盘才能定段": "33",
    "陈子涵对谁 > 小松的 > 另一个呢": "1",
    "王一诺对谁 > 10级那个": "1",
    "定段组 33": "33",
    "林知远对谁 > 第一名是谁 > 他下一轮对谁": "26",
    "林知远对谁 > 谁领先 > 1段组呢 > 下一轮对谁": "5",
    "林知远对谁 > 最后一名是谁 > 他几分": "15",
    "林知远对谁 > 第一名是谁 > 我家孩子几分": "33",
    "林知远对谁 > 他和第一名差几分 > 他对谁": "33",
    "林知远对谁 > 冠军有什么奖励 > 他几分": "33",
    "林知远对谁 > 第10名能升段吗 > 他几分": "",
    "林知远对谁 > 前三名是谁 > 他们下一轮对谁": "26 20 28",
    "林知远对谁 > 前三名是谁 > 他下一轮对谁": "33",
    "林知远对谁 > 第5台是谁 > 他几分": "",
    "林知远对谁 > 第5台是谁 > 他们几分": "5 10",
    "林知远对谁 > 能拿冠军吗 > 他下一轮对谁": "33",
    "林知远对谁 > 是最后一名吗 > 他对谁": "33",
    "林知远对谁 > 是在第2台吗 > 他几分": "33",
    "林知远对谁 > 现在谁是第一名 > 他几分": "26",
    "林知远对谁 > 万一输了还能升段吗": "33",
    "林知远对谁 > 我是爸爸，孩子在几台": "33",
    "林知远对谁 > 排第一的几分 > 他对谁": "26",
    "第一名是谁 > 他对谁": "",
    "林知远对谁 > 高兴下一轮对谁": "",
    "林知远对谁 > 高兴几分 > 他对谁": "",
    "林知远对谁 > 查一下高兴第3轮的对手": "",
    "林知远对谁 > 我家孩子叫高兴，他下一轮对谁": "",
    "林知远对谁 > 李成功下午对谁": "",
    "林知远对谁 > 张希望成绩怎么样": "",
    "林知远对谁 > 王下一轮对谁": "",
    "林知远对谁 > 方便查一下下一轮对谁吗": "33",
    "林知远对谁 > 很高兴，他下一轮对谁": "33",
    "林知远对谁 > 谢谢 > 马上对谁": "33",
    "林知远对谁 > 是白棋还是黑棋": "33",
    "林知远对谁 > 希望大吗": "33",
}


def test_follow_ups_reach_the_right_player_or_nobody(demo):
    def numbers(conversation):
        cards = converse(demo, *conversation.split(" > ")).cards
        return " ".join(card.number for card in cards if card.kind == "player")

    assert {conversation: numbers(conversation) for conversation in FOLLOW_UPS} == FOLLOW_UPS


# Each question about the 33 players of 定段组, and the ranks that its card shows.
PLACES = {
    "前三名": [1, 2, 3],
    "排名": [*range(1, 11)],
    "冠军": [1],
    "第二十名是谁": [20, 20],
    "第三到五名": [3, 4, 5],
    "最后两名": [32, 33],
    "倒数第二": [32],
    "第二轮后前三名": [1, 1, 1, 1],
}


def test_a_ranking_shows_the_places_asked_for(demo):
    def ranks(question):
        [card] = converse(demo, f"定段组{question}").cards
        return [row.rank for row in card.rows]

    assert {question: ranks(question) for question in PLACES} == PLACES
    assert (ranks("前50名")[0], len(ranks("前50名"))) == (1, 30)


async def test_nobody_is_asked_to_choose_among_groups_that_have_no_players(system):
    visit = await Visit.begin(system)
    for grade in range(1, 6):
        group = {"name": f"{grade}段组"}
        await visit.admin.ok("PUT", f"/api/admin/tournaments/{visit.tournament}/groups", json=group)
    assert [card["kind"] for card in (await visit.ask("前三名是谁")).all("card")] == ["standings"]
