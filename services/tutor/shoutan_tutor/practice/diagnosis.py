"""Why an answer was wrong, as far as rules can tell; and what a learner's errors have in common."""

from collections import Counter

from sqlalchemy import text

from shoutan_common.courses import find_course
from shoutan_common.messages.study import ERROR_LABELS, Diagnosis, DiagnosisSummary, ErrorKind, Tally
from shoutan_common.messages.tutor import SummariseErrors
from shoutan_common.runtime import Runtime
from shoutan_tutor.names import Names
from shoutan_tutor.practice.marking import chosen_letters
from shoutan_tutor.practice.path import prerequisites_of
from shoutan_tutor.practice.progress import Standing, load_standings
from shoutan_tutor.practice.task import Task

_LATEST = text("""
    SELECT status, correct, diagnosis FROM attempts a
    JOIN exercises e ON e.id = exercise_id JOIN points p ON p.id = point_id
    WHERE user_id = :user_id AND course_id = :course_id ORDER BY a.created_at DESC LIMIT 500
""")


def diagnose(task: Task, answer: str, lineage: list[Standing]) -> Diagnosis:
    key, options = task.exercise.accepted[0], task.exercise.options

    def report(kind: ErrorKind, point: str, *more: str) -> Diagnosis:
        evidence = [f"答的是“{answer[:100]}”，应为“{key[:100]}”。", *more]
        return Diagnosis(
            error_kind=kind, label=ERROR_LABELS[kind], knowledge_point=point, evidence=evidence, by="rules"
        )

    if options and (chosen := chosen_letters(answer, options)) < set(key):
        return report("incomplete", task.point, f"漏选了 {'、'.join(sorted(set(key) - chosen))}。")
    if any(point.name == task.point and point.state == "mastered" for point in lineage):
        return report("slip", task.point, "这个知识点此前已经掌握。")
    before = prerequisites_of({task.point}, lineage)
    if shaky := [point for point in lineage if point.name in before and point.mastery < 0.5]:
        worst = min(shaky, key=lambda point: point.mastery)
        return report(
            "prerequisite", worst.name, f"前置知识点“{worst.name}”的掌握度只有 {worst.mastery:.0%}。"
        )
    return report("concept", task.point)


async def summarise_errors(runtime: Runtime, call: SummariseErrors) -> DiagnosisSummary:
    course = await find_course(runtime.db, call.subject, call.user_id)
    standings = await load_standings(runtime.db, call.user_id, course.id)
    rows = await runtime.db.rows(_LATEST, {"user_id": call.user_id, "course_id": course.id})
    names, found = Names(standings), [Diagnosis(**row.diagnosis) for row in rows if row.diagnosis]
    kinds = Counter(each.label for each in found).most_common()
    points = Counter(names.find(each.knowledge_point) or each.knowledge_point for each in found).most_common()
    return DiagnosisSummary(
        subject=course.name,
        graded=sum(row.status == "graded" for row in rows),
        wrong=len(found),
        pending=sum(row.status == "pending" for row in rows),
        error_kinds=[Tally(name=name, count=count) for name, count in kinds],
        points_at_fault=[Tally(name=name, count=count) for name, count in points],
        weak_points=[point.name for point in standings if point.state == "weak"],
        message=f"最常见的错因是{kinds[0][0]}，问题最多的是“{points[0][0]}”。" if found else "还没有错题。",
    )
