"""The tutor's quick paths, over HTTP, on one course of 50,000 passages and 10,000 exercises."""

import asyncio
import itertools
import random
import statistics
import time

from benchmarks.harness import guest, launched, median_ms, print_table
from shoutan.courses import zipped

POINTS, PASSAGES_EACH, EXERCISES_EACH = 200, 250, 50

# Made-up text: 2,000 words of two characters, as unevenly frequent as real words are.
chance = random.Random(0)
WORDS = ["".join(chr(0x4E00 + chance.randrange(500)) for _ in range(2)) for _ in range(2_000)]
SHARES = list(itertools.accumulate(1 / rank for rank in range(1, len(WORDS) + 1)))


def sentence(words):
    return "".join(chance.choices(WORDS, cum_weights=SHARES, k=words))


def write_course(folder):
    folder.mkdir()
    (folder / "course.yaml").write_text(
        "name: 大课\npoints:\n" + "".join(f"- name: 点{n}\n" for n in range(POINTS))
    )
    rows = ["知识点,题型,难度,题目,A,B,答案"]
    for point in range(POINTS):
        sections = (f"# 点{point}\n\n{sentence(50)}。\n\n" for _ in range(PASSAGES_EACH))
        (folder / f"{point}.md").write_text("".join(sections))
        rows += [
            f"点{point},单选,{n % 3 + 1},{point}-{n} {sentence(10)},甲,乙,B" for n in range(EXERCISES_EACH)
        ]
    (folder / "exercises.csv").write_text("\n".join(rows))
    return zipped(folder)


async def ms_to_references(learner):
    started = time.perf_counter()
    async with learner.stream(
        "POST", "/api/ai/chat", json={"content": sentence(8), "subject": "大课"}
    ) as reply:
        moments = [time.perf_counter() async for line in reply.aiter_lines() if line == "event: references"]
    return (moments[0] - started) * 1_000


async def main():
    async with launched() as (launch, admin):
        course = write_course(launch.home.parent / "course")
        await admin.ok("POST", "/api/admin/courses", files={"file": ("c.zip", course)}, timeout=300)
        learner, served = await guest(launch), []

        async def draw():
            served.append((await learner.ok("GET", "/api/exercises/next?subject=大课"))["id"])

        def submit(answer):
            return learner.ok(
                "POST", "/api/exercises/submit", json={"exercise_id": served.pop(), "answer": answer}
            )

        rows = {
            "references": statistics.median([await ms_to_references(learner) for _ in range(41)]),
            "next": await median_ms(draw, 82),
            "submit, right": await median_ms(lambda: submit("B"), 41),
            "submit, wrong (with three passages)": await median_ms(lambda: submit("A"), 41),
        }
        await learner.aclose()
    print_table(["Step", "Median ms"], [(step, f"{ms:.1f}") for step, ms in rows.items()])


if __name__ == "__main__":
    asyncio.run(main())
