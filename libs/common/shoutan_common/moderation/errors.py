from shoutan_common.errors import Forbidden, InvalidInput, ShoutanError


class AiSwitchedOff(Forbidden):
    def __init__(self) -> None:
        super().__init__("AI 功能已由管理员暂停，对阵和名次仍可正常查看。")


class RiskyInput(InvalidInput):
    def __init__(self) -> None:
        super().__init__("这段话含有不适合发送的内容，请换个说法。本次没有扣金币。")


class RiskyOutput(ShoutanError):
    """Its message is what to show in place of the whole answer."""

    def __init__(self) -> None:
        super().__init__("抱歉，这个回答没有通过内容审核，请换个问题试试。")
