"""A small course, and what a teacher and a learner do with it."""

import io
import zipfile

from shoutan_testing.client import Answer

MANIFEST = """
name: 算法
points:
  - {name: 快速排序, aliases: [快排, QuickSort], prerequisites: [递归]}
  - {name: 递归}
"""
SHEET = "知识点,题型,难度,题目,A,B,答案\n" + "".join(
    f"{point},单选,{n % 3 + 1},{point}第{n}题,甲,乙,B\n" for point in ("快排", "递归") for n in range(12)
)
COURSE = {
    "course.yaml": MANIFEST,
    "1.md": "# 快速排序\n\n选一个基准来划分。\n\n## 代价\n\n最坏是平方级。\n\n## 稳定性\n\n不稳定。",
    "题库.csv": SHEET,
}
ESSAY = {
    "course.yaml": MANIFEST,
    "题.yaml": "- {point: 递归, kind: 简答, difficulty: 2, question: 何为递归, answer: 调用自己}",
}


async def upload(system, files):
    with zipfile.ZipFile(archive := io.BytesIO(), "w") as opened:
        for name, content in files.items():
            opened.writestr(f"课/{name}", content)
    return await (await system.admin()).post(
        "/api/admin/courses", files={"file": ("c.zip", archive.getvalue())}
    )


async def enrol(system, files, **settings):
    await system.start("gateway", "tutor", **settings)
    response = await upload(system, files)
    assert response.is_success, response.text
    return await system.guest()


async def draw(learner, **wish):
    return await learner.ok("GET", "/api/exercises/next", params={"subject": "算法", **wish})


async def answer(learner, exercise, given):
    return await learner.ok(
        "POST", "/api/exercises/submit", json={"exercise_id": exercise["id"], "answer": given}
    )


async def chat(learner, **question):
    async with learner.stream("POST", "/api/ai/chat", json=question) as response:
        return await Answer.read(response)
