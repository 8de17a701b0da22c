import pytest
from hypothesis import given
from hypothesis import strategies as st

from shoutan_common.moderation.errors import RiskyOutput
from shoutan_common.moderation.screen import Screen
from shoutan_common.moderation.sec_check import MAX_PIECE, OVERLAP, pieces
from shoutan_common.moderation.words import WordList

WORDS = WordList(["赌博网站", "代下", "对冲", "ass", "Buy Now", "  "])


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("去赌博网站看看", "赌博网站"),
        ("赌 博\u3000网\u200b站", "赌博网站"),
        ("**赌博**网站", "赌博网站"),
        ("ＢＵＹ　ＮＯＷ!", "Buy Now"),
        ("你是ASS吗", "ass"),
        ("black may pass or assume", None),
        ("这是古代。下一轮", None),
        ("赌博网", None),
        ("代，下", "代下"),
        ("我想找人代，下", "代下"),
        ("代。下多少钱", "代下"),
        ("去赌、博、网、站看看", "赌博网站"),
        ("赌博！\n网站", "赌博网站"),
        ("找人代#下一盘", "代下"),
        ("去赌😀博＋网站看看", "赌博网站"),
        ("a,s,s", "ass"),
        ("在古代，下棋叫手谈", None),
        ("不要赌博，网站上有规则", None),
        ("“古代”下的棋", None),
        ("对，冲过去", None),
        ("", None),
    ],
)
def test_a_word_is_found_however_it_is_dressed(text, word):
    assert WORDS.find(text) == word


async def stream(words, chunks):
    """What is shown after each chunk and after the end, and whether the text was stopped."""
    shown = []

    async def show(text):
        shown[-1] += text

    screen = Screen(show, words, sec_check=None)
    try:
        for chunk in chunks:
            shown.append("")
            await screen.write(chunk)
        shown.append("")
        await screen.flush()
    except RiskyOutput:
        return shown, True
    return shown, False


@pytest.mark.parametrize(
    ("chunks", "shown", "stopped"),
    [
        (["第三轮", "执黑"], ["第三轮", "执黑", ""], False),
        (["不要赌", "博，", "要赌"], ["不要", "", "赌博，要", "赌"], False),
        (["去赌博", "网", "站吧"], ["去", "", ""], True),
        (["古代，", "下", "棋"], ["古", "", "代，下棋", ""], False),
        (["找人代，", "下", "。"], ["找人", "", ""], True),
        (["an ass", "ist"], ["an ", "assist", ""], False),
        (["an ass"], ["an ", ""], True),
    ],
)
async def test_only_what_could_begin_a_word_is_held_back(chunks, shown, stopped):
    assert await stream(WORDS, chunks) == (shown, stopped)


@given(
    st.lists(st.text("甲乙ab ", min_size=1, max_size=4), max_size=3),
    st.lists(st.text("甲乙丙abB 。#\u200b", max_size=4), max_size=8),
)
async def test_the_verdict_does_not_depend_on_how_the_text_is_cut(listed, chunks):
    words, text = WordList(listed), "".join(chunks)
    shown, stopped = await stream(words, chunks)

    assert stopped == bool(words.find(text))
    if stopped:
        assert text[: words.scan(text).clear_until].startswith("".join(shown))
    else:
        assert "".join(shown) == text


@given(st.integers(1, 9_000))
def test_every_short_phrase_is_whole_in_some_piece(length):
    text = "".join(chr(0x4E00 + index) for index in range(length))
    cut = pieces(text)

    assert max(map(len, cut)) <= MAX_PIECE
    assert cut[0] + "".join(piece[OVERLAP:] for piece in cut[1:]) == text
