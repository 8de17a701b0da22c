"""A round, as it comes out of the printer."""

from itertools import accumulate
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

_WANTED = ("NotoSansCJK-Regular", "NotoSansCJK-Bold", "NotoSerifCJK-Regular", "wqy-zenhei")
FONTS = [path for name in _WANTED for path in Path("/usr/share/fonts").rglob(f"{name}.ttc")]
NO_FONTS = "needs Chinese fonts: apt-get install fonts-noto-cjk fonts-wqy-zenhei"
RULINGS = ("grid", "faint grid", "level lines", "none")
SIZE = 32

HEADINGS = {
    "board": "台号",
    "number": "编号",
    "team": "单位",
    "name": "姓名",
    "points": "积分",
    "result": "成绩",
    ":": "",
}
# Each is the columns before, of the left side, between, and of the right side.
LAYOUTS = {
    "two-level": ("board", "number team name points", "result", "number team name points"),
    "flat": ("board", "number name team points", "result", "number name team points"),
    "mirrored": ("board", "number team name points", ":", "points name team number"),
    "short": ("board", "number name", "result", "number name"),
}


def draw_sheet(rng, truth, layout, ruling, font_file):
    font = ImageFont.truetype(font_file, SIZE, index=2 if "Noto" in font_file.name else 0)  # Simplified.
    parts = [part.split() for part in LAYOUTS[layout]]
    rows = _rows(truth, parts, padded=rng.random() < 0.3, wrapped=rng.random() < 0.2)
    lines = max(cell.count("\n") + 1 for row in rows for cell in row)
    pitch, gap = int(SIZE * (rng.uniform(1.45, 2) + 1.1 * (lines - 1))), SIZE * rng.uniform(0.9, 2)
    columns = [[line for cell in column for line in cell.split("\n")] for column in zip(*rows, strict=True)]
    xs = list(accumulate((int(max(map(font.getlength, column)) + gap) for column in columns), initial=70))

    cells = [(c, r, c + 1, r + 1, text) for r, row in enumerate(rows) for c, text in enumerate(row)]
    if layout == "two-level":
        cells = [(c, -1 if r == 0 and c in (0, 5) else r, *rest) for c, r, *rest in cells]
        cells += [(1, -1, 5, 0, "黑方"), (6, -1, 10, 0, "白方")]
    top = 170 + pitch * (layout == "two-level")
    sheet = Image.new("L", (xs[-1] + 70, top + pitch * len(rows) + 130), 255)
    pen, to_left = ImageDraw.Draw(sheet), rng.random() < 0.25
    shade, thickness = (205, 2) if ruling == "faint grid" else (0, rng.choice((1, 2, 3)))
    for c, r, end_c, end_r, text in cells:
        left, upper, right, lower = xs[c], top + r * pitch, xs[end_c], top + end_r * pitch
        x, anchor = (left + gap / 2, "lm") if to_left and r >= 0 else ((left + right) / 2, "mm")
        pen.text((x, (upper + lower) / 2), text, font=font, anchor=anchor, spacing=0)
        if ruling != "none":
            for y in (upper, lower):
                pen.line((left, y, right, y), shade, thickness)
        if "grid" in ruling:
            for x in (left, right):
                pen.line((x, upper, x, lower), shade, thickness)

    large = font.font_variant(size=int(SIZE * rng.uniform(1, 1.4)))
    pen.text((sheet.width / 2, 65), "云川市少儿围棋赛", font=large, anchor="mm")
    pen.text((sheet.width / 2, 130), f"{truth.group} 第{truth.number}轮对阵表", font=font, anchor="mm")
    pen.text((70, sheet.height - 90), "裁判长：　　　　编排长：", font=font)
    return sheet


def _rows(truth, parts, padded, wrapped):
    def side(seat, fields):
        if seat is None:
            return ["轮空" if field == "name" else "" for field in fields]
        name = "　".join(seat.name) if padded and len(seat.name) == 2 else seat.name
        team = f"{seat.team[:4]}\n{seat.team[4:]}" if wrapped and len(seat.team) > 5 else seat.team
        texts = {"number": seat.number, "name": name, "team": team, "points": str(seat.points)}
        return [texts[field] for field in fields]

    _, left, (middle,), right = parts
    return [
        [HEADINGS[field] for part in parts for field in part],
        *(
            [str(board), *side(black, left), ":" * (middle == ":"), *side(white, right)]
            for board, black, white in truth.games
        ),
    ]
