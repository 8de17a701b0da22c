"""Corrections by hand. Each is recorded as an import, so it is listed and undone like one."""

from uuid import UUID

from sqlmodel import col, or_

from shoutan_common import imports
from shoutan_common.db import Queries, Transaction
from shoutan_common.errors import InvalidInput, NotFound
from shoutan_common.messages.imports import ImportEnded
from shoutan_common.runtime import Runtime
from shoutan_common.tables.imports import FindingRow, Import
from shoutan_common.tables.tournaments import GameRow, Group, Player
from shoutan_gateway.imports.schemas import NewName, NewResult
from shoutan_gateway.tournaments.lookup import get_tournament
from shoutan_tournament.changes import begin_change
from shoutan_tournament.rules.games import Result
from shoutan_tournament.rules.reconcile.sources import Rename, ResultCorrection, Source, number_key
from shoutan_tournament.rules.spelling import clean_name, group_key
from shoutan_tournament.sources import add_sources, load_sources

_OUTCOMES: dict[Result, str] = {
    "black_win": "{black}胜",
    "white_win": "{white}胜",
    "draw": "和棋",
    "unknown": "待定",
    "black_win_forfeit": "{white}弃权",
    "white_win_forfeit": "{black}弃权",
    "double_forfeit": "双方弃权",
}


async def correct_result(runtime: Runtime, tournament_id: UUID, new: NewResult) -> Import:
    async with runtime.db.transaction() as tx:
        await begin_change(tx, tournament_id)
        group = await _group(tx, tournament_id, new.group)
        player = await _player(tx, group, new.number)
        seated = or_(col(GameRow.black) == player.number, col(GameRow.white) == player.number)
        game = await tx.find(GameRow, GameRow.group_id == group.id, GameRow.round == new.round, seated)
        if game is None:
            raise NotFound(f"{player.name}在第{new.round}轮没有对局。")
        if game.white is None or new.result == "bye":
            raise InvalidInput("轮空不能改成别的结果，对局也不能改成轮空；请上传改正后的对阵表。")

        black, white = [(await _player(tx, group, number)).name for number in (game.black, game.white)]
        outcome = _OUTCOMES[new.result].format(black=black, white=white)
        correction = ResultCorrection(new.round, game.black, game.white, new.result)
        return await _apply(runtime, tx, group, correction, f"第{new.round}轮，{black}对{white}改为{outcome}")


async def rename_player(runtime: Runtime, tournament_id: UUID, new: NewName) -> Import:
    if not (name := clean_name(new.name)):
        raise InvalidInput("姓名不能为空。")
    async with runtime.db.transaction() as tx:
        await begin_change(tx, tournament_id)
        group = await _group(tx, tournament_id, new.group)
        player = await _player(tx, group, new.number)
        summary = f"{player.number}号{player.name}改为{name}" + (f"（{new.team}）" if new.team else "")
        return await _apply(runtime, tx, group, Rename(player.number, name, new.team), summary)


async def open_warnings(db: Queries, tournament_id: UUID) -> dict[str, list[str]]:
    await get_tournament(db, tournament_id, drafts_too=True)
    groups = await db.find_all(Group, Group.tournament_id == tournament_id, order_by=Group.created_at)
    of_groups = col(FindingRow.group_id).in_(group.id for group in groups)
    findings = await db.find_all(FindingRow, of_groups, order_by=FindingRow.position)
    return {group.name: [each.text for each in findings if each.group_id == group.id] for group in groups}


async def _apply(runtime: Runtime, tx: Transaction, group: Group, correction: Source, summary: str) -> Import:
    row = Import(tournament_id=group.tournament_id, kind="correction")
    await tx.add(row)
    warnings = await add_sources(runtime, tx, row.id, group, await load_sources(tx, group.id), [correction])
    ended = ImportEnded(import_id=row.id, status="done", summary=group.name + summary, warnings=warnings)
    await imports.end(runtime, tx, ended)
    return await imports.get(tx, row.id)


async def _group(db: Queries, tournament_id: UUID, name: str) -> Group:
    if group := await db.find(Group, Group.tournament_id == tournament_id, Group.key == group_key(name)):
        return group
    raise NotFound(f"找不到“{name}”这个组。")


async def _player(db: Queries, group: Group, number: str) -> Player:
    if player := await db.find(Player, Player.group_id == group.id, Player.number == number_key(number)):
        return player
    raise NotFound(f"{group.name}没有{number}号选手。")
