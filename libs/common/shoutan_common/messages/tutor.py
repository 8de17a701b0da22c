from shoutan_common.messages import Message


class AnswerLearner(Message):
    """Answer a learner's question."""


class GradeAttempt(Message):
    """Grade the attempt that has this id."""
