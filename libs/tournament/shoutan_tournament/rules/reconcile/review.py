"""Whether a new table could send a child to the wrong board."""

from collections import Counter
from collections.abc import Iterator, Sequence

from shoutan_tournament.rules.reconcile.identity import Directory, People, agreed_people
from shoutan_tournament.rules.reconcile.numbering import repeated_numbers
from shoutan_tournament.rules.reconcile.rounds import Rounds, describe, merge_sheets
from shoutan_tournament.rules.reconcile.sources import Entries, Pairing, Sheet, Source, Table
from shoutan_tournament.rules.spelling import is_same_name


def differences(table: Table, earlier: Sequence[Source]) -> list[str]:
    """What the organiser must look at before it goes live; nothing for a table that is safe."""
    found = [
        f"编号{number}出现了不止一次：{'、'.join(names)}。"
        for number, names in repeated_numbers(table).items()
    ]
    # An entry list's numbers may only count its rows, so it neither accuses nor stands accused.
    if not isinstance(table, Entries):
        people = agreed_people([each for each in earlier if not isinstance(each, Entries)])
        found += _wrong_names(table, people)
    if isinstance(table, Sheet):
        rounds, _ = merge_sheets(earlier)
        found += [*_repeated_boards(table), *_another_round(table, rounds), *_already_played(table, rounds)]
        found += [*_displaced(table, rounds), *_boards_out_of_frame(table, rounds)]
    return found


def is_mostly(table: Table, people: People) -> bool:
    """Whether most of the table's players are these, by number and name."""
    seats = table.seats
    known = (seat for seat in seats if seat.number in people)
    return 2 * sum(is_same_name(seat.name, people[seat.number].name) for seat in known) > len(seats)


def _wrong_names(table: Table, people: People) -> list[str]:
    known = [seat for seat in table.seats if seat.number in people]
    changed = [seat for seat in known if not is_same_name(seat.name, people[seat.number].name)]
    if len(changed) > max(1, len(known) / 2):
        return [
            f"{len(known)}个已有编号中有{len(changed)}个姓名不同，可能是别的组的表。",
            *(f"{seat.number}号原是{people[seat.number].name}，表中是{seat.name}。" for seat in changed),
        ]
    if not changed:
        return []
    # A known name under another's number is no misspelling, unless its owner has a seat of his own too.
    directory, in_place = Directory(people), {seat.number for seat in set(known) - set(changed)}
    return [
        f"{seat.number}号原是{people[seat.number].name}，表中是{seat.name}，而{seat.name}原是{owner}号。"
        for seat in changed
        if (owner := directory.number_of(seat)) and owner not in in_place
    ]


def _repeated_boards(sheet: Sheet) -> Iterator[str]:
    boards = Counter(pairing.board for pairing in sheet.pairings if pairing.board and pairing.white)
    return (f"第{board}台排了{count}盘棋。" for board, count in boards.items() if count > 1)


def _another_round(sheet: Sheet, rounds: Rounds) -> Iterator[str]:
    """A correction moves a few players. Changed points for many mean a title left over from another round."""
    if sheet.whole_round or sheet.round not in rounds:
        return
    priors = [(rounds[sheet.round].prior(seat.number), seat.points) for seat in sheet.seats]
    compared = [old != new for old, new in priors if old is not None and new is not None]
    if sum(compared) > max(2, len(compared) / 3):
        yield f"有{sum(compared)}人的上轮积分与已有的第{sheet.round}轮不同，表上的轮次可能写错了。"


def _already_played(sheet: Sheet, rounds: Rounds) -> Iterator[str]:
    """A pair may meet twice. Where most do, it is one round's sheet under another's title."""
    games = [pairing for pairing in sheet.pairings if pairing.white]
    for number, other in rounds.items():
        same = sum(other.same_game(pairing) is not None for pairing in games)
        if number != sheet.round and same > max(2, len(games) / 2):
            yield f"有{same}台的对阵与第{number}轮相同，表上的轮次可能写错了。"


def _displaced(sheet: Sheet, rounds: Rounds) -> Iterator[str]:
    """A second page whose boards begin again at 1 would wipe out the first. A photo may also be misread."""
    if sheet.whole_round or sheet.round not in rounds:
        return
    live = rounds[sheet.round]
    boards, numbers = {each.board for each in sheet.pairings} - {None}, {s.number for s in sheet.seats}
    lost = [old for old in live.pairings if old.board in boards and numbers.isdisjoint(old.numbers)]
    if sheet.from_photo:
        kept = {old for new in sheet.pairings if (old := live.same_game(new)) and _stays(old, new)}
        lost += [old for old in live.pairings if not numbers.isdisjoint(old.numbers) and old not in kept]
    if len(lost) > (0 if sheet.from_photo else 2):
        yield f"会替换第{sheet.round}轮已有的{len(lost)}台对阵，例如{describe(lost[0])}，请核对轮次和台号。"


def _stays(old: Pairing, new: Pairing) -> bool:
    same_board = old.board == new.board or None in (old.board, new.board)
    return same_board and (
        old.black.number == new.black.number or not (old.colours_known and new.colours_known)
    )


def _boards_out_of_frame(sheet: Sheet, rounds: Rounds) -> Iterator[str]:
    if sheet.from_photo and (live := rounds.get(sheet.round)) and live.boards:
        new = [each for each in sheet.pairings if each.white and not live.same_game(each)]
        if new and not any(each.board for each in new):
            yield f"第{sheet.round}轮已有的对阵都有台号，这张照片上却没有，可能没有拍全。"
