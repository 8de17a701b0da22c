"""The production learner model and retriever on outside data. Run with -s to see the figures."""

import csv
import json
from collections import defaultdict
from uuid import uuid4

import numpy as np

from shoutan.courses import zipped
from shoutan_common.messages.billing import Account
from shoutan_common.messages.tutor import ImportCourse
from shoutan_tutor.courses.importing import import_course
from shoutan_tutor.practice.elo import Rating, learn
from shoutan_tutor.search import find_passages


def test_next_answers_are_predicted_on_assistments09(shared):
    ratings = defaultdict(Rating)
    for split in ("train", "test"):
        chances = {True: [], False: []}
        with (shared / f"data/assistments09/{split}.tsv").open() as file:
            for row in csv.DictReader(file, delimiter="\t"):
                user, point, right = row["user_id"], row["skill_id"], row["correct"] == "1"
                keys = ("user", user), ("skill", user, point), ("point", point), ("item", row["item_id"])
                chances[right].append(learn(*(ratings[key] for key in keys), 2, right))
    wrong = np.sort(chances[False])
    auc = np.mean([np.searchsorted(wrong, chances[True], side) for side in ("left", "right")]) / len(wrong)
    print(f"AUC {auc:.4f}")
    assert auc >= 0.765


async def test_passages_are_found_on_cmrc2018(shared, runtime, tmp_path):
    articles = json.loads((shared / "data/cmrc2018/cmrc2018_dev.json").read_text())["data"]
    paragraphs = [paragraph for article in articles for paragraph in article["paragraphs"]]
    (tmp_path / "course.yaml").write_text("{name: 百科, points: [{name: 常识}]}")
    for number, paragraph in enumerate(paragraphs):
        (tmp_path / f"p{number}.md").write_text(paragraph["context"])
    await runtime.bus.store_upload(upload_id := uuid4(), zipped(tmp_path))
    course = await import_course(runtime, ImportCourse(upload_id=upload_id))

    found = []
    for number, paragraph in enumerate(paragraphs):
        for asked in paragraph["qas"]:
            passages = await find_passages(runtime, course.id, asked["question"], 3, Account())
            found.append(f"p{number}" in [passage.title for passage in passages])
    print(f"recall@3 {np.mean(found):.4f} of {len(found)}")
    assert np.mean(found) >= 0.99
