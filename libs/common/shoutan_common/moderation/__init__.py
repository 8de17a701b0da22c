"""What may be said to a model and by one, and the switch that silences it."""

from shoutan_common.moderation.checks import check_input, check_output
from shoutan_common.moderation.errors import AiSwitchedOff, RiskyInput, RiskyOutput
from shoutan_common.moderation.screen import screen_output

AI_LABEL = "内容由AI生成"  # 《人工智能生成合成内容标识办法》 requires it beside generated text.

__all__ = [
    "AI_LABEL",
    "AiSwitchedOff",
    "RiskyInput",
    "RiskyOutput",
    "check_input",
    "check_output",
    "screen_output",
]
