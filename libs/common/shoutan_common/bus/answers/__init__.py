"""A turn's events, from its worker to any gateway.

The worker writes finished SSE frames, so a gateway only copies bytes. A plain publish reaches live readers,
a memory stream captures it for those who come later, and the worker stores the whole transcript at the end.
"""

from shoutan_common.bus.answers.reader import AnswerReader
from shoutan_common.bus.answers.writer import AnswerWriter

__all__ = ["AnswerReader", "AnswerWriter"]
