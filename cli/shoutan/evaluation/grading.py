"""The model's marks against a set that people have marked."""

import random
import statistics
from functools import partial
from pathlib import Path

from pydantic import BaseModel, Field

from shoutan.evaluation.trial import Scores, Trial, start
from shoutan_common.errors import SetupError
from shoutan_common.llm.agents import GRADING
from shoutan_common.runtime import Runtime
from shoutan_tutor.practice.examiner import PASS_MARK, mark


class Paper(BaseModel):
    question: str
    reference1: str
    answer: str
    score: float = Field(ge=0, le=10)

    @property
    def passed(self) -> bool:
        return self.score * 10 >= PASS_MARK


def read_papers(path: Path, limit: int) -> list[Paper]:
    """The same sample at every run, so that models can be compared."""
    try:
        lines = path.read_text("utf-8-sig").split("\n")
    except (OSError, UnicodeError) as error:
        raise SetupError(f"Cannot read {path}: {error}") from None
    papers = [_paper(line, f"{path}, line {number}") for number, line in enumerate(lines, 1) if line.strip()]
    if not papers:
        raise SetupError(f"{path} is empty.")
    return random.Random(0).sample(papers, min(limit, len(papers)))


def _paper(line: str, place: str) -> Paper:
    try:
        return Paper.model_validate_json(line)
    except ValueError:
        raise SetupError(f"{place} must be JSON with {', '.join(Paper.model_fields)} (0 to 10).") from None


def trial(runtime: Runtime, papers: list[Paper]) -> Trial:
    async def case(paper: Paper) -> float:
        question = {"题型": "short", "题目": paper.question, "参考答案": [paper.reference1]}
        return (await mark(start(runtime, GRADING), question, paper.answer)).score

    return Trial("grading", [partial(case, paper) for paper in papers], partial(_agreement, papers))


def _agreement(papers: list[Paper], scores: Scores) -> str:
    marked = [(paper, score) for paper, score in zip(papers, scores, strict=True) if score is not None]
    theirs, models = [paper.score for paper, _ in marked], [score for _, score in marked]
    try:
        pearson = f"{statistics.correlation(theirs, models):.2f}"
    except statistics.StatisticsError:  # Too few marks, or all the same.
        pearson = "undefined"
    agreed = sum(paper.passed == (score >= PASS_MARK) for paper, score in marked) / len(papers)
    floor = statistics.mean(paper.passed for paper in papers)
    passes = f"pass or fail right for {agreed:.0%} of {len(papers)}; passing everybody {floor:.0%}"
    return f"Pearson {pearson}; {passes}"
