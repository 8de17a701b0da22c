"""A parent at a tournament, and the labelled questions about the demo event."""

from dataclasses import dataclass
from pathlib import Path

from shoutan.demo import SHEETS, rulebook
from shoutan_testing.client import SAMPLES, Client

RULEBOOK = SAMPLES / "documents/rulebook_autumn.txt"


@dataclass
class Visit:
    admin: Client
    parent: Client
    tournament: str
    conversation: str

    @classmethod
    async def begin(cls, system, *services, sheets=("dingduan-round5.csv",), **settings):
        await system.start("extract")  # Without a model, so that it takes none of the script.
        await system.start("gateway", *(services or ["chat"]), **settings)
        admin, parent = await system.admin(), await system.guest()
        tournament = await import_sheets(admin, [SHEETS / sheet for sheet in sheets])
        return cls(admin, parent, tournament, await parent.open_conversation(tournament))

    async def ask(self, question="林知远下一轮对谁", **options):
        return await self.parent.ask(self.conversation, question, **options)

    def asking(self, question="林知远下一轮对谁", **options):
        path = f"/api/conversations/{self.conversation}/messages"
        return self.parent.stream("POST", path, json={"content": question}, **options)

    async def turns(self):
        return (await self.parent.ok("GET", f"/api/conversations/{self.conversation}"))["turns"]


async def import_sheets(admin, sheets, name="测试赛"):
    tournament = await admin.create_tournament(name)
    for sheet in sheets:
        assert (await admin.upload(tournament, sheet))["status"] == "done"
    return tournament


async def store_rulebook(admin, tournament, text=None):
    body = {"text": text or RULEBOOK.read_text()}
    await admin.ok("PUT", f"/api/admin/tournaments/{tournament}/rulebook", json=body)


async def import_demo(admin):
    tournament = await import_sheets(admin, sorted(SHEETS.glob("*.csv")))
    await store_rulebook(admin, tournament, rulebook.TEXT)
    return tournament


@dataclass
class Question:
    part: str
    earlier: list[str]
    text: str
    players: set[str]
    needs: list[list[str]]

    def has_its_facts(self, messages):
        """Earlier turns and the question's own words do not count."""
        facts = messages[-1]["content"].rpartition("</资料>")[0].split("\n\n")
        context = messages[0]["content"].rpartition("<资料>")[2].splitlines()
        return all(any(all(word in fact for word in need) for fact in facts + context) for need in self.needs)

    def wrong_players(self, cards):
        return {card["group"] + card["number"] for card in cards if card["kind"] == "player"} - self.players


def labelled_questions():
    for line in Path(__file__).with_name("questions.txt").read_text().splitlines():
        if line.startswith("["):
            part = line.strip("[]")
        elif line and not line.startswith("#"):
            asked, players, needs = line.split("|")
            *earlier, text = map(str.strip, asked.split(">"))
            yield Question(
                part, earlier, text, set(players.split()), [need.split() for need in needs.split(";")]
            )
