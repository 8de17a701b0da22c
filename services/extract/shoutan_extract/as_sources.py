"""From tables as they were read to sources as they are kept: keyed by number, without their places."""

from statistics import mode

from shoutan_common.errors import InvalidInput
from shoutan_extract.sheets import tables
from shoutan_tournament.rules.reconcile import sources
from shoutan_tournament.rules.regulations import MAX_ROUNDS
from shoutan_tournament.rules.spelling import clean_grade, clean_name


def as_source(
    table: tables.Table, round_number: int | None, whole_round: bool = False, from_photo: bool = False
) -> sources.Table:
    match table:
        case tables.Pairings():
            if not round_number:
                raise InvalidInput("看不出这张对阵表是第几轮，请在上传时指定轮次。")
            pairings = [_pairing(game, table) for game in table.games]
            wins = [game.points_for_win for game in table.games if game.points_for_win]
            return sources.Sheet(
                _checked(round_number),
                pairings,
                whole_round=whole_round,
                rows_unread=bool(table.unread_rows),
                from_photo=from_photo,
                points_for_win=mode(wins) if wins else None,
            )
        case tables.Crosstable():
            lines = [_line(row)._replace(meetings=tuple(map(_meeting, row.rounds))) for row in table.rows]
            played = [each.round for line in lines for each in line.meetings if each.points is not None]
            return sources.Ranking(max(played, default=None), lines, from_photo)
        case tables.Standings():
            after_round = _checked(round_number) if round_number else None
            return sources.Ranking(after_round, [_line(row) for row in table.rows], from_photo)
        case tables.EntryList():
            return sources.Entries([_seat(row, row.number) for row in table.rows], from_photo)


def _checked(round_number: int) -> int:
    if not 1 <= round_number <= MAX_ROUNDS:
        raise InvalidInput(f"轮次应在1到{MAX_ROUNDS}之间，这里是第{round_number}轮。")
    return round_number


def _seat(person: tables.Person, number: str | None, points: float | None = None) -> sources.Seat:
    grade = person.grade and (clean_grade(person.grade) or person.grade)
    key = tables.number_key(number) if number else ""
    return sources.Seat(key, clean_name(person.name), person.team, person.sex, grade, points)


def _pairing(game: tables.Game, table: tables.Pairings) -> sources.Pairing:
    def seat(side: tables.Seat) -> sources.Seat:
        return _seat(side, side.number if table.numbered else None, side.prior_points)

    white = seat(game.white) if game.white else None
    return sources.Pairing(game.board, seat(game.black), white, game.result, table.colours_known)


def _line(row: tables.Standing) -> sources.Line:
    return sources.Line(_seat(row, row.number, row.points), row.rank, row.opponent_points, row.total_score)


def _meeting(meeting: tables.Meeting) -> sources.Meeting:
    opponent = meeting.opponent and tables.number_key(meeting.opponent)
    return sources.Meeting(_checked(meeting.round), opponent, meeting.colour, meeting.points)
