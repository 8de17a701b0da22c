"""List prices, and the arithmetic from tokens to yuan to coins."""

import math
from decimal import Decimal

from shoutan_common.messages.billing import Price, Usage

COINS_PER_YUAN = 100
YUAN_PER_DOLLAR = Decimal("7.2")


def _yuan(input_price: str, cached_price: str, output_price: str, rate: Decimal = Decimal(1)) -> Price:
    return Price(
        input_price=Decimal(input_price) * rate,
        cached_price=Decimal(cached_price) * rate,
        output_price=Decimal(output_price) * rate,
    )


DEFAULT_PRICE = _yuan("4", "1", "16")
LIST_PRICES = {
    "deepseek-flash": _yuan("2", "0.04", "8"),
    "deepseek-v4-pro": _yuan("9", "0.30", "27"),
    "glm-5.3-flash": _yuan("0.15", "0.03", "0.50", YUAN_PER_DOLLAR),
    "glm-5.3": _yuan("1.40", "0.26", "4.40", YUAN_PER_DOLLAR),
    "qwen3.8-flash": _yuan("0.15", "0.016", "0.47", YUAN_PER_DOLLAR),
    "qwen3.8-max": _yuan("2.00", "0.25", "6.00", YUAN_PER_DOLLAR),
    "kimi-k2.6": _yuan("0.95", "0.16", "4.00", YUAN_PER_DOLLAR),
    "kimi-k3": _yuan("3.00", "0.30", "15.00", YUAN_PER_DOLLAR),
}


def price_of(model: str) -> Price:
    return LIST_PRICES.get(model.lower(), DEFAULT_PRICE)


def cost_in_yuan(usage: Usage, price: Price) -> Decimal:
    cached = min(usage.cached_tokens, usage.prompt_tokens)
    return (
        (usage.prompt_tokens - cached) * price.input_price
        + cached * price.cached_price
        + usage.completion_tokens * price.output_price
    ) / 1_000_000


def to_coins(yuan: Decimal) -> int:
    return math.ceil(yuan * COINS_PER_YUAN)
