"""Seven read-only tools, for what the facts did not foresee."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

from sqlalchemy import text

from shoutan_chat.library import Dossier, Library
from shoutan_chat.prompt import as_data
from shoutan_chat.timing import Stopwatch
from shoutan_chat.tools import arguments, queries
from shoutan_common.bus.answers import AnswerWriter
from shoutan_common.llm.tools import Tool
from shoutan_common.messages.answers import ToolUsed

A = TypeVar("A", bound=arguments.Arguments)
Query = Callable[[Dossier, Any], list[str]]

REPLY_CHARACTERS = 11_900
TOURNAMENTS = 10

QUERIES: list[tuple[str, str, type[arguments.InTournament], Query]] = [
    ("query_tournament", "查询赛事", arguments.InTournament, queries.tournament),
    ("query_rulebook", "查阅规程", arguments.InRulebook, queries.rulebook),
    ("query_rankings", "查询名次", arguments.InRankings, queries.rankings),
    ("query_round_games", "查询对阵", arguments.InRound, queries.round_games),
    ("query_player", "查询棋手", arguments.ForPlayer, queries.player),
    ("query_promotions", "查询升段", arguments.InGroup, queries.promotions),
]

_SEARCH = text(f"""
    SELECT concat_ws(' ', name, start_date, venue, 'tournament_id=' || id) AS line FROM tournaments
    WHERE published AND NOT EXISTS (
        SELECT FROM unnest(CAST(:words AS text[])) word
        WHERE strpos(lower(concat_ws(' ', name, venue, organiser, start_date)), lower(word)) = 0)
    ORDER BY start_date DESC NULLS LAST, created_at DESC LIMIT {TOURNAMENTS + 1}
""")


@dataclass
class Toolbox:
    library: Library
    own: Dossier  # The conversation's tournament.
    answer: AnswerWriter
    watch: Stopwatch

    def tools(self) -> list[Tool[Any]]:
        return [
            self._tool("search_tournaments", "搜索赛事", arguments.Search, self._search),
            *(
                self._tool(name, label, takes, partial(self._ask, query))
                for name, label, takes, query in QUERIES
            ),
        ]

    def _tool(
        self, name: str, label: str, takes: type[A], find: Callable[[A], Awaitable[list[str]]]
    ) -> Tool[A]:
        async def use(asked: A) -> str:
            await self.answer.send(ToolUsed(name=name, label=label))
            with self.watch.span(name):
                reply = "\n\n".join(await find(asked))
            if len(reply) > REPLY_CHARACTERS:
                reply = f"{reply[:REPLY_CHARACTERS]}…\n内容太长，只列出前一部分，请缩小范围再查。"
            return as_data([reply])

        return Tool(name, takes, use)

    async def _ask(self, query: Query, asked: arguments.InTournament) -> list[str]:
        other = asked.tournament_id
        return query(await self.library.dossier(other) if other else self.own, asked)

    async def _search(self, asked: arguments.Search) -> list[str]:
        found = [row.line for row in await self.library.db.rows(_SEARCH, {"words": asked.keyword.split()})]
        more = [f"只列出最近的{TOURNAMENTS}个，请换更具体的关键词。"] if len(found) > TOURNAMENTS else []
        return found[:TOURNAMENTS] + more or [
            "没有找到这样的赛事。可以换更短的关键词，或不填以列出最近的赛事。"
        ]
