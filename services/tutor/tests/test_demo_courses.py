import pytest

from shoutan.courses import zipped
from shoutan.demo.courses import COURSES
from shoutan_common.diagrams import read_diagram
from shoutan_tutor.courses.files import unpack
from shoutan_tutor.courses.reading import read_course


def read(name):
    return read_course(unpack(zipped(COURSES[name])))


@pytest.mark.parametrize("name", COURSES)
def test_a_demo_course_is_whole(name):
    draft = read(name)
    assert (draft.manifest.name, draft.warnings) == (name, [])
    assert len(draft.manifest.points) >= 12
    assert len(draft.exercises) >= 60


def chains(board, colour):
    """Each chain of stones, with its number of liberties."""

    def beside(points):
        return {p + step for p in points for step in (1, -1, 1j, -1j)} & board.keys()

    found = {}
    for point in [p for p in board if board[p] == colour]:
        chain = {point}
        while more := {p for p in beside(chain) if board[p] == colour} - chain:
            chain |= more
        found[frozenset(chain)] = sum(board[p] not in "XO" for p in beside(chain))
    return found


def after(board, label):
    return {point: "X" if each == label else each for point, each in board.items()}


def white_with(board, liberties):
    return [chain for chain, count in chains(board, "O").items() if count == liberties]


COUNTS = {
    "黑棋有几口气？": lambda board: sum(chains(board, "X").values()),
    "黑棋有几块？": lambda board: len(chains(board, "X")),
    "黑下在 a 能提几个子？": lambda board: sum(map(len, white_with(after(board, "a"), 0))),
}
MOVES = {
    "黑下在哪里能提子？": lambda board: white_with(board, 0),
    "黑下在哪里是打吃？": lambda board: white_with(board, 1),
    "黑下在哪里是双打吃？": lambda board: len(white_with(board, 1)) == 2,
    "黑下在哪里能连成一块？": lambda board: len(chains(board, "X")) == 1,
    "哪个点是黑棋的禁入点？": lambda board: 0 in chains(board, "X").values() and not white_with(board, 0),
}


def test_go_answers_follow_from_their_positions():
    checked = 0
    for exercise in read("围棋入门").exercises.values():
        asked, _, diagram = exercise.question.partition("\n\n```board")
        if not diagram:
            continue
        rows = read_diagram(diagram.strip("`\n"))
        board = {complex(x, y): each for y, row in enumerate(rows) for x, each in enumerate(row)}
        assert all([*chains(board, "X").values(), *chains(board, "O").values()]), exercise.question
        if asked in COUNTS:
            assert exercise.answer == [str(COUNTS[asked](board))], exercise.question
        elif asked in MOVES:
            assert exercise.options == ["图中 a 点", "图中 b 点", "图中 c 点"]
            works = [label.upper() for label in "abc" if MOVES[asked](after(board, label))]
            assert exercise.answer == works, exercise.question
        checked += asked in COUNTS or asked in MOVES
    assert checked >= 20
