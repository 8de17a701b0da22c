"""A course's files, read and checked. Nothing here touches the database."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import NamedTuple

from shoutan_common.errors import InvalidInput
from shoutan_common.pictures import is_picture
from shoutan_tutor.courses import sheets
from shoutan_tutor.courses.exercises import ExerciseEntry
from shoutan_tutor.courses.faults import Faults
from shoutan_tutor.courses.files import MANIFEST, read_text, read_yaml
from shoutan_tutor.courses.illustrations import Illustrations
from shoutan_tutor.courses.manifest import Manifest, read_manifest
from shoutan_tutor.courses.markdown import Section, split_passages
from shoutan_tutor.names import Names

MAX_LESSON_CHARACTERS = 200_000
MAX_EXERCISES = 20_000
MAX_PASSAGES = 60_000


class PassageDraft(NamedTuple):
    title: str
    point: str | None
    text: str


class LessonDraft(NamedTuple):
    path: str
    title: str
    markdown: str
    passages: list[PassageDraft]


@dataclass
class Draft:
    manifest: Manifest
    illustrations: Illustrations
    lessons: list[LessonDraft] = field(default_factory=list)
    exercises: dict[str, ExerciseEntry] = field(default_factory=dict)  # By identity.
    warnings: list[str] = field(default_factory=list)


def read_course(files: Mapping[str, bytes]) -> Draft:
    """Raises InvalidInput, naming every fault and its place."""
    faults = Faults()
    draft = Draft(read_manifest(files[MANIFEST], faults), Illustrations(files))
    names = Names(draft.manifest.points)
    for path, content in files.items():
        suffix = PurePosixPath(path).suffix.lower()
        with faults.at(path):
            if not content.strip():
                draft.warnings.append(f"{path[:100]} 是空的。")
            elif suffix == ".md" and path.lower() != "readme.md":
                draft.lessons.append(_read_lesson(path, read_text(content), names, draft.illustrations))
            elif suffix in (".yaml", ".yml", *sheets.SUFFIXES) and path != MANIFEST:
                for place, entry in _entries(path, content):
                    with faults.at(f"{path} {place}"):
                        _add_exercise(draft, ExerciseEntry.model_validate(entry), path, names)
            elif path != MANIFEST and not is_picture(content):
                draft.warnings.append(f"没有读取 {path[:100]}。")
    if sum(len(lesson.passages) for lesson in draft.lessons) > MAX_PASSAGES:
        faults.add("课文", f"一门课最多 {MAX_PASSAGES} 段。")
    faults.raise_any()
    draft.warnings += _gaps(draft)
    return draft


def _read_lesson(path: str, text: str, names: Names, illustrations: Illustrations) -> LessonDraft:
    if len(text) > MAX_LESSON_CHARACTERS:
        raise InvalidInput(f"一篇课文最多 {MAX_LESSON_CHARACTERS} 个字，请分成几篇。")
    markdown, stem = illustrations.prepare(text, path), PurePosixPath(path).stem
    sections = [Section(headings or (stem,), body) for headings, body in split_passages(markdown)]
    passages = []
    for headings, body in sections:
        points = (name for heading in reversed(headings) for name in names.mentioned_in(heading))
        passages.append(PassageDraft(" · ".join(headings), next(points, None), body))
    return LessonDraft(path, sections[0].headings[0] if sections else stem, markdown, passages)


def _entries(path: str, content: bytes) -> Iterator[tuple[str, object]]:
    if path.lower().endswith(sheets.SUFFIXES):
        return sheets.read_sheets(path, content)
    if not isinstance(entries := read_yaml(content) or [], list):
        raise InvalidInput("习题文件应当是列表，每道题以“- ”开头。")
    return ((f"第 {number} 题", entry) for number, entry in enumerate(entries, 1))


def _add_exercise(draft: Draft, exercise: ExerciseEntry, path: str, names: Names) -> None:
    if not (point := names.find(exercise.point)):
        raise InvalidInput(f"知识点“{exercise.point}”不在 {MANIFEST} 里。")
    if exercise.identity in draft.exercises:
        raise InvalidInput(f"编号“{exercise.id}”重复了。" if exercise.id else "这道题重复了。")
    if len(draft.exercises) == MAX_EXERCISES:
        raise InvalidInput(f"一门课最多 {MAX_EXERCISES} 道题。")
    draft.exercises[exercise.identity] = exercise
    exercise.point = point
    exercise.question, exercise.explanation, *exercise.options = (
        draft.illustrations.prepare(text, path)
        for text in (exercise.question, exercise.explanation, *exercise.options)
    )


def _gaps(draft: Draft) -> Iterator[str]:
    covered: dict[str, set[str | None]] = {
        "还没有习题": {exercise.point for exercise in draft.exercises.values()},
        "没有出现在任何课文的标题里": {each.point for lesson in draft.lessons for each in lesson.passages},
    }
    for gap, points in covered.items():
        if missing := [point.name for point in draft.manifest.points if point.name not in points]:
            yield f"这些知识点{gap}：{'、'.join(missing)}。"
