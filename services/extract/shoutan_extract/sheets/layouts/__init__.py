"""From a header to the kind of table under it, and the place of every field."""

from collections import Counter
from itertools import pairwise

from shoutan_extract.sheets.formats import Rows
from shoutan_extract.sheets.headers import Header
from shoutan_extract.sheets.headings import Heading
from shoutan_extract.sheets.layouts.games import layout_of_games
from shoutan_extract.sheets.layouts.layout import Layout, by_field, names_a_list
from shoutan_extract.sheets.layouts.players import layout_of_players
from shoutan_extract.sheets.values import Unclear


def read_layouts(header: Header, body: Rows, title: str) -> list[Layout]:
    """`body` is the first rows of data, which settle what the headings leave open."""
    headings = dict(header.headings)
    counts = Counter(heading.field for heading in headings.values())
    if counts["name"] < max(counts["side"], 1):  # 黑方 alone heads a column of names.
        headings |= {at: each._replace(field="name") for at, each in headings.items() if each.field == "side"}
    names = sum(heading.field == "name" for heading in headings.values())
    of_games = bool(header.colours) or any(counts[key] for key in ("board", "side", "versus"))
    of_players = counts["rank"] or counts["opponent"] or names_a_list(title)
    counted_lists = counts["serial"] == names and "轮" not in title
    paired = names > 1 and (of_games or not (of_players or counted_lists))
    if not names or (paired and names % 2) or (counts["board"] and not paired):
        raise Unclear("表头里看不出对局的双方")

    layouts = []
    for span in _blocks(headings, names // 2 if paired else names, len(body[0])):
        block = {column: heading for column, heading in headings.items() if column in span}
        if paired:
            layouts.append(layout_of_games(header, block, span, body))
        else:
            layouts.append(layout_of_players(header, block, span, title))
    return layouts


def _blocks(headings: dict[int, Heading], count: int, width: int) -> list[range]:
    """A block begins where the first heading that every block has comes round again."""
    if count == 1:
        return [range(width)]
    starts = next((at for at in by_field(headings).values() if len(at) % count == 0), [])
    if not starts:
        raise Unclear("并排的几张表，表头不一致")
    return [range(*ends) for ends in pairwise([0, *starts[:: len(starts) // count][1:], width])]
