"""What checking a picture's cells came to: the mends made, and the doubts that are left."""

from collections.abc import Collection
from dataclasses import dataclass, field

from shoutan_common.messages.imports import DoubtfulCell
from shoutan_common.messages.ocr import Cell, Reading
from shoutan_extract.sheets.tables import Seat

Place = tuple[int, int]  # Row and column, from 0.

UNCLEAR = "看不清"
LEGIBLE = 0.5  # Enough for a text that is also one of the few possible.


@dataclass
class Findings:
    reading: Reading
    settled: Collection[Place] = ()  # Typed by the organiser, and so neither mended nor doubted.
    mends: dict[Place, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)  # One for each mend.
    doubts: dict[Place, DoubtfulCell] = field(default_factory=dict)

    def cell(self, place: Place | None) -> Cell:
        row = self.reading.rows[place[0]] if place else []
        return row[place[1]] if place and place[1] < len(row) else Cell()

    def is_doubtful(self, place: Place | None) -> bool:
        return self.cell(place).doubtful

    def mend(self, place: Place, text: str, ground: str) -> None:
        if place not in self.settled and place not in self.mends:
            self.mends[place] = text
            self.notes.append(f"图中第{place[0] + 1}行的“{self.cell(place).text}”已按{ground}改为“{text}”。")

    def mend_seat(self, seat: Seat, field: str, text: str) -> None:
        place = seat.cells[field]
        if list(seat.cells.values()).count(place) == 1:
            self.mend(place, text, "名单")
        else:  # The cell holds other fields too, which a mend would wipe out.
            self.doubt(place, f"名单上是“{text}”")

    def doubt(self, place: Place, reason: str, suggestion: str | None = None) -> None:
        if place not in self.settled and place not in self.doubts:
            cell = self.cell(place)
            self.doubts[place] = DoubtfulCell(
                row=place[0],
                column=place[1],
                text=cell.text[:200],
                reason=reason,
                suggestion=suggestion,
                page=cell.page,
                box=cell.box,
            )


def rewritten(reading: Reading, texts: dict[Place, str]) -> Reading:
    """With these cells' text replaced, and certain."""
    rows = [list(row) for row in reading.rows]
    for (row, column), text in texts.items():
        rows[row] += [Cell()] * (column + 1 - len(rows[row]))
        rows[row][column] = rows[row][column].model_copy(
            update={"text": text, "confidence": 1, "model_only": False}
        )
    return Reading(rows=rows, engine=reading.engine)
