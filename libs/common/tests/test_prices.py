from decimal import Decimal

from hypothesis import given
from hypothesis import strategies as st

from shoutan_common.llm.prices import LIST_PRICES, cost_in_yuan, price_of, to_coins
from shoutan_common.messages.billing import Usage

tokens = st.integers(0, 2_000_000)


def test_cached_and_reasoning_tokens_are_not_counted_twice():
    usage = Usage(
        prompt_tokens=1_000_000, cached_tokens=500_000, completion_tokens=250_000, reasoning_tokens=9
    )
    assert cost_in_yuan(usage, price_of("deepseek-flash")) == Decimal("3.02")


@given(tokens, tokens, tokens, st.sampled_from([*LIST_PRICES, "unheard-of"]))
def test_coins_cover_the_cost_by_less_than_one(prompt, cached, completion, model):
    usage = Usage(prompt_tokens=prompt, cached_tokens=cached, completion_tokens=completion)
    yuan = cost_in_yuan(usage, price_of(model))
    assert 0 <= to_coins(yuan) - yuan * 100 < 1
    assert (yuan > 0) == (prompt + completion > 0)
