"""Parents, learners and organisers, who arrive at a steady rate whatever happens to those before them."""

import asyncio
import itertools
import random
import time
from dataclasses import dataclass, field

from chaos.faults import WORDS
from chaos.user import User
from shoutan.demo import QUESTION
from shoutan_testing.played import Played, sheet_file

USERS = 8
PAUSE_SECONDS = 0.25
MAX_VISITS = 4_000
MAX_AT_ONCE = 100
VISIT_SECONDS = 180  # Past the grader's deadline for a stalled model. A visit that takes longer hangs.


@dataclass
class Visit:
    kind: str
    started: float = field(default_factory=time.monotonic)
    served: float | None = None  # When it ended, if it got all that it came for.


class Crowd:
    def __init__(self, http, deployment, seed):
        gateways = itertools.cycle(deployment.gateways)
        self._user = lambda token=None: User(http, gateways, token)
        self._admin = self._user(deployment.launch.admin_token)
        self._random = random.Random(seed)
        self._running = set()
        self.kinds = {
            "chat": self._chat,
            "import": self._import,
            "submit": self._submit,
            "tutor": self._tutor,
        }
        self.visits = []
        self.failures = []
        self.coins = {}  # By turn, as its last event told the user.
        self.sheets = {}  # By import.
        self.grades = {}  # By attempt.

    async def gather(self):
        [demo] = await self._user().call("GET", "/api/tournaments")
        self._people = []
        for _ in range(USERS):
            user = self._user((await self._user().call("POST", "/api/auth/guest"))["token"])
            conversation = await user.call("POST", "/api/conversations", json={"tournament_id": demo["id"]})
            self._people.append((user, conversation["id"]))

    async def arrive(self):
        """In rounds of one visit of each kind, shuffled."""
        while len(self.visits) < MAX_VISITS:
            for kind in self._random.sample(list(self.kinds), len(self.kinds)):
                if len(self._running) >= MAX_AT_ONCE:
                    await asyncio.wait(self._running, return_when=asyncio.FIRST_COMPLETED)
                self.visits.append(visit := Visit(kind))
                task = asyncio.create_task(
                    self._visit(visit, len(self.visits), self._random.choice(self._people))
                )
                self._running.add(task)
                task.add_done_callback(self._running.discard)
                await asyncio.sleep(PAUSE_SECONDS)

    async def leave(self):
        await asyncio.gather(*self._running)

    def served_since(self, moment):
        """Whether a newcomer of every kind has been served in full."""
        return {each.kind for each in self.visits if each.served and each.started >= moment} == set(
            self.kinds
        )

    async def _visit(self, visit, number, person):
        try:
            async with asyncio.timeout(VISIT_SECONDS):
                if await self.kinds[visit.kind](number, *person):
                    visit.served = time.monotonic()
        except Exception as error:
            self.failures.append(f"{visit.kind} {number}: {error!r}")

    async def _chat(self, number, user, conversation):
        path, key = f"/api/conversations/{conversation}/messages", {"Idempotency-Key": str(number)}
        return self._note(await user.stream(path, "/api/turns", json={"content": QUESTION}, headers=key))

    async def _tutor(self, number, user, _):
        question = {"content": "什么是气？", "subject": "围棋"}
        return self._note(await user.stream("/api/ai/chat", "/api/ai/turns", json=question))

    def _note(self, answer):
        opening, *_, last = answer
        ids = [event.id for event in answer[:-1]]
        assert ids == sorted(set(ids)), f"events were repeated or out of order: {ids}"
        self.coins[opening.data.get("turn_id") or opening.data["id"]] = last.data.get("coins", 0)
        return last.name == "done" and answer.text.endswith(WORDS)

    async def _import(self, number, *_):
        event = await self._admin.call("POST", "/api/admin/tournaments", json={"name": f"第{number}届测试赛"})
        sheet = Played.at_random(number, rounds=1).sheet(1, results=True)
        form = {"files": {"file": sheet_file(sheet)}, "data": {"tournament_id": event["id"]}}
        accepted = (await self._admin.call("POST", "/api/admin/imports", **form))["id"]
        self.sheets[accepted] = sheet
        state = await self._admin.poll(f"/api/admin/imports/{accepted}", while_in=("queued", "running"))
        return state["status"] == "done"

    async def _submit(self, number, user, _):
        exercise = await user.call("GET", "/api/exercises/next", params={"subject": "数据结构"})
        answer = next(iter(exercise["options"]), "我觉得是先进后出")
        body = {"exercise_id": exercise["id"], "answer": answer, "request_id": str(number)}
        attempt = (await user.call("POST", "/api/exercises/submit", json=body))["attempt_id"]
        self.grades[attempt] = None
        grade = await user.poll(f"/api/attempts/{attempt}", while_in=("pending",))
        self.grades[attempt] = grade["score"]
        return grade["status"] == "graded"
