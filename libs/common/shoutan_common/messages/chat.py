from uuid import UUID

from shoutan_common.messages import Message


class AnswerTurn(Message):
    """Answer the turn that has this id."""


class CompressHistory(Message):
    conversation_id: UUID
