"""course.yaml: the course's name, and its knowledge points."""

import heapq
import re
from collections import Counter
from graphlib import CycleError, TopologicalSorter
from typing import Annotated

from pydantic import BaseModel, BeforeValidator, Field

from shoutan_common.courses import spelling
from shoutan_common.messages import Text
from shoutan_tutor.courses.faults import Faults
from shoutan_tutor.courses.files import MANIFEST, read_yaml
from shoutan_tutor.names import Names

MAX_POINTS = 1_000


def _as_list(value: object) -> object:
    """YAML splits a list only at ASCII commas, which a Chinese keyboard does not type."""
    items = [value] if isinstance(value, str) else value
    if isinstance(items, list) and all(isinstance(item, str) for item in items):
        return [name for item in items for name in re.split("[,，、;；]", item) if name.strip()]
    return value


Name = Annotated[Text, Field(min_length=1, max_length=50, pattern=r"^[^\x00,，、;；]*$")]
NameList = Annotated[list[Name], BeforeValidator(_as_list), Field(max_length=20)]


class PointEntry(BaseModel, extra="forbid"):
    name: Name
    aliases: NameList = []
    prerequisites: NameList = []


class Manifest(BaseModel, extra="forbid"):
    name: Text = Field(min_length=1, max_length=50)
    aliases: NameList = []
    description: Text = Field(default="", max_length=500)
    points: list[PointEntry] = Field(min_length=1, max_length=MAX_POINTS)


def read_manifest(content: bytes, faults: Faults) -> Manifest:
    """With prerequisites under their proper names, and every point after its prerequisites."""
    with faults.at(MANIFEST):
        manifest = Manifest.model_validate(read_yaml(content))
    faults.raise_any()

    spellings = (each for p in manifest.points for each in set(map(spelling, [p.name, *p.aliases])))
    for each, count in Counter(spellings).items():
        if count > 1:
            faults.add(MANIFEST, f"有 {count} 个知识点都叫“{each}”。")
    names = Names(manifest.points)
    for point in manifest.points:
        for typed in point.prerequisites:
            if not names.find(typed):
                faults.add(MANIFEST, f"“{point.name}”的前置知识点“{typed}”不存在。")
        point.prerequisites = list(dict.fromkeys(filter(None, map(names.find, point.prerequisites))))
    try:
        manifest.points = _in_learning_order(manifest.points)
    except CycleError as error:
        faults.add(MANIFEST, f"前置关系成了环：{' → '.join(error.args[1])}。")
    return manifest


def _in_learning_order(points: list[PointEntry]) -> list[PointEntry]:
    """As near to the teacher's own order as the prerequisites allow."""
    position = {point.name: index for index, point in enumerate(points)}
    sorter = TopologicalSorter({point.name: point.prerequisites for point in points})
    sorter.prepare()
    ready: list[int] = []
    ordered = []
    while sorter.is_active():
        for name in sorter.get_ready():
            heapq.heappush(ready, position[name])
        ordered.append(points[heapq.heappop(ready)])
        sorter.done(ordered[-1].name)
    return ordered
