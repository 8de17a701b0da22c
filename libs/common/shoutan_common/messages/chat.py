from uuid import UUID

from shoutan_common.messages import Message


class AnswerTurn(Message):
    """Answer the turn that has this id."""

    paid: bool = False  # Coins are held for it, so it may call a model.


class StopRequested(Message):
    """The turn with this id is to stop. A worker that has not yet begun it learns this from its row."""


class CompressHistory(Message):
    conversation_id: UUID
