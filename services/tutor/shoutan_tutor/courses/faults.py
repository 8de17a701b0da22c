"""Everything wrong with a course, gathered so that a teacher can mend it in one go."""

from collections.abc import Iterator
from contextlib import contextmanager

from pydantic import ValidationError

from shoutan_common.errors import InvalidInput
from shoutan_tutor.courses.sheets import HEADINGS

MAX_SHOWN = 30

_COMPLAINTS = {
    "missing": "必须填写",
    "string_too_short": "不能为空",
    "too_short": "不能为空",
    "string_too_long": "最多 {max_length} 个字",
    "too_long": "最多 {max_length} 项",
    "extra_forbidden": "没有这个字段",
    "string_type": "应当是一段文字，必要时加上引号",
    "model_type": "应当写成“字段: 内容”",
    "list_type": "应当是列表",
    "value_error": "{error}",
}


class Faults:
    def __init__(self) -> None:
        self._found: list[str] = []

    def add(self, place: str, fault: str) -> None:
        self._found.append(f"{place}：{fault}"[:300])

    @contextmanager
    def at(self, place: str) -> Iterator[None]:
        """Note what the block raises, and go on after it."""
        try:
            yield
        except InvalidInput as error:
            self.add(place, str(error))
        except ValidationError as error:
            for fault in error.errors():
                field = " ".join(f"第 {p + 1} 项" if isinstance(p, int) else _label(p) for p in fault["loc"])
                complaint = _COMPLAINTS.get(fault["type"], "格式不对").format_map(fault.get("ctx", {}))
                self.add(place, f"{field} {complaint}。".lstrip())

    def raise_any(self) -> None:
        if self._found:
            lines = self._found if len(self._found) <= MAX_SHOWN else [*self._found[:MAX_SHOWN], "……"]
            raise InvalidInput("\n".join([f"课程没有导入，有 {len(self._found)} 处要改：", *lines]))


def _label(field: str) -> str:
    """As both a sheet and YAML call it."""
    return f"{HEADINGS[field][0]}（{field}）" if field in HEADINGS else field
