from shoutan_common.messages import Message


class AnswerTurn(Message):
    """Answer the turn that has this id."""
