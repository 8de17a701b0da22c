from sqlalchemy.dialects.postgresql import insert
from sqlmodel import col, delete

from shoutan_common.db import Transaction
from shoutan_common.errors import InvalidInput
from shoutan_common.messages.imports import ImportFile
from shoutan_common.tables.tournaments import GameRow, Group, Player
from shoutan_extract.sheets.tables import Pairings


async def store_round(tx: Transaction, upload: ImportFile, table: Pairings) -> str:
    """Replace one round of one group, and say what was stored."""
    name, round_number = upload.group or table.group, upload.round or table.round
    if not name or not round_number:
        raise InvalidInput("看不出这张表是哪个组、第几轮，请在上传时指定组别和轮次。")

    # The update changes nothing, but its row lock makes imports into one group take turns.
    group_id = await tx.value(
        insert(Group)
        .values(Group(tournament_id=upload.tournament_id, name=name).model_dump())
        .on_conflict_do_update(index_elements=["tournament_id", "name"], set_={"name": name})
        .returning(col(Group.id))
    )
    players = insert(Player)
    await tx.execute(
        players.on_conflict_do_update(
            index_elements=["group_id", "number"],
            set_={"name": players.excluded.name, "team": players.excluded.team},
        ),
        [
            {"group_id": group_id, "number": seat.number, "name": seat.name, "team": seat.team}
            for seat in table.seats
        ],
    )
    await tx.execute(
        delete(GameRow).where(col(GameRow.group_id) == group_id, col(GameRow.round) == round_number)
    )
    await tx.execute(
        insert(GameRow).values(group_id=group_id, round=round_number, colours_known=table.colours_known),
        [
            {
                "board": game.board,
                "black": game.black.number,
                "white": game.white and game.white.number,
                "result": game.result,
            }
            for game in table.games
        ],
    )
    return f"{name}第{round_number}轮，{len(table.games)}台"
