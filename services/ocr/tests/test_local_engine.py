import io
import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont, ImageOps

from shoutan_common.errors import InvalidInput, TooLarge
from shoutan_common.pictures import open_picture, without_metadata
from shoutan_extract.photos import read_alone
from shoutan_ocr import NoTableSeen
from shoutan_ocr.local import read_table, read_text
from shoutan_testing.client import SAMPLES
from shoutan_testing.drawn import FONTS, draw
from shoutan_testing.drawn.sheets import NO_FONTS

PHOTO, SCREENSHOT = SAMPLES / "pairings/photo.jpg", SAMPLES / "pairings/screenshot.png"
GAMES = json.loads((SAMPLES / "pairings/screenshot.png.expected.json").read_bytes())["tables"][0]["games"]
needs_fonts = pytest.mark.skipif(not FONTS, reason=NO_FONTS)


def saved(picture, kind="PNG", **options):
    picture.save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def first_boards():
    """The screenshot's title, header and three boards."""
    return Image.open(SCREENSHOT).convert("RGB").crop((0, 0, 1_225, 313))


def games_in(content):
    (table,), _ = read_alone(read_table(content), "a.jpg")
    return table.printed()["games"]


@pytest.mark.parametrize("path", [PHOTO, SCREENSHOT])
def test_the_samples(path):
    (table,), review = read_alone(read_table(path.read_bytes()), path.name)
    (expected,) = json.loads(path.with_name(f"{path.name}.expected.json").read_bytes())["tables"]
    assert table.printed() == expected | {"warnings": []}
    assert not review.cells


@pytest.mark.parametrize("degrees", [90, 180, 282])
def test_a_turned_picture_is_read_and_its_cells_are_found_again(degrees):
    picture = first_boards()
    turned = picture.rotate(degrees, Image.Resampling.BICUBIC, expand=True, fillcolor="white")
    reading = read_table(saved(turned, "WEBP", quality=90))
    assert reading.texts[3][:5] == ["1", "17", "黑白间道场", "肖皓宇", "4"]

    spot = Image.new("L", picture.size)
    spot.paste(255, (425, 193, 435, 203))  # The middle of that name.
    x, y, *_ = spot.rotate(degrees, expand=True).getbbox()
    left, top, right, bottom = reading.rows[3][3].box
    assert left < x / turned.width < right
    assert top < y / turned.height < bottom
    assert (right - left) * (bottom - top) < 0.03


def test_a_sideways_heic_loses_its_location():
    content = Path(__file__).with_name("sideways.heic").read_bytes()
    assert b"at home" in content
    assert b"at home" not in without_metadata(content)
    assert open_picture(without_metadata(content)).size == (1_224, 312)
    assert games_in(content) == GAMES[:3]


def photographed(picture, degrees=5):
    """Tilted, grainy and a little grey."""
    turned = picture.convert("L").rotate(degrees, Image.Resampling.BICUBIC, expand=True, fillcolor=120)
    grain = np.random.default_rng(0).normal(0, 3, turned.size[::-1])
    return Image.fromarray((20 + 0.75 * np.asarray(turned) + grain).astype(np.uint8))


@needs_fonts
def test_lone_digits_do_not_turn_a_strip_on_its_side():
    rows = [["1", "7", "青松少儿围棋", "4", "2", "0"], ["2", "8", "星位少儿围棋", "6", "3", "0"]] * 2
    picture, font = Image.new("L", (1_400, 260), "white"), ImageFont.truetype(FONTS[0], 24)
    for r, row in enumerate(rows):
        for c, text in enumerate(row):
            ImageDraw.Draw(picture).text((150 + 220 * c, 55 + 50 * r), text, "black", font, anchor="mm")
    assert read_table(saved(picture)).texts == rows


def test_dark_mode():
    assert games_in(saved(ImageOps.invert(first_boards()))) == GAMES[:3]


@pytest.mark.parametrize("degrees", [5, 95])
def test_a_photo_of_white_headings_on_a_dark_band(degrees):
    picture, header = ImageOps.expand(first_boards(), 40, "white"), (70, 126, 1_236, 214)
    picture.paste(ImageOps.invert(picture.crop(header)), header)
    assert games_in(saved(photographed(picture, degrees))) == GAMES[:3]


def test_a_name_that_glare_has_cut_short_is_reviewed():
    picture = photographed(first_boards(), 0)
    ImageDraw.Draw(picture).ellipse((440, 178, 476, 216), 255)  # Over the last character of 肖皓宇.
    _, review = read_alone(read_table(saved(picture)), "a.jpg")
    assert [cell.text for cell in review.cells] == ["肖皓"]


def test_lone_letters_in_running_text_stay_letters():
    picture = Image.new("L", (900, 300), 255)
    for index, line in enumerate(["Let the number of players be", "n", "and that of rounds be", "m"]):
        ImageDraw.Draw(picture).text((30, 20 + 64 * index), line, font_size=48)
    assert read_text(saved(picture)).splitlines()[1::2] == ["n", "m"]


@pytest.mark.parametrize(
    "lost",
    [(0, 219, 1_225, 221), (195, 132, 197, 313), (689, 87, 691, 174)],
    ids=["between rows", "between columns", "in the header"],
)
def test_a_lost_line_joins_no_cells(lost):
    picture = first_boards()
    ImageDraw.Draw(picture).rectangle(lost, "white")
    assert games_in(saved(picture)) == GAMES[:3]


def test_a_scanned_pdf_of_two_pages():
    second = first_boards()
    second.paste(Image.open(SCREENSHOT).crop((0, 310, 1_225, 448)), (0, 175))
    content = saved(first_boards(), "PDF", save_all=True, append_images=[second], quality=95)
    reading = read_table(content)
    (table,), _ = read_alone(reading, "a.pdf")
    assert [game.black.number for game in table.games] == [game["black"]["number"] for game in GAMES[:6]]
    assert (reading.rows[0][0].page, reading.rows[-1][0].page) == (0, 1)


@needs_fonts
@pytest.mark.parametrize(
    ("layout", "ruling"), [("two-level", "none"), ("mirrored", "grid"), ("flat", "level lines")]
)
def test_a_tilted_curled_and_shadowed_photo(layout, ruling):
    drawn = draw(f"test-{layout}", boards=6, layout=layout, ruling=ruling, damage="hasty photo")
    games = games_in(drawn.content)
    assert [
        (game["board"], game["black"]["number"], game["white"] and game["white"]["number"]) for game in games
    ] == [(board, black.number, white and white.number) for board, black, white in drawn.truth.games]


@needs_fonts
@pytest.mark.parametrize(
    ("seed", "damage"),
    [("hard-18", "hasty photo"), ("hard-51", "poor photo")],
    ids=["large slanted print", "a bye whose team wraps"],
)
def test_a_faint_grid(seed, damage):
    drawn = draw(seed, ruling="faint grid", damage=damage)
    reading = read_table(drawn.content)
    rows = [row for row in reading.texts[2:-1] if any(row)]
    assert [row[0] for row in rows] == ["台号", *(str(board) for board, *_ in drawn.truth.games)]
    assert rows[0].count("编号") == 2


@needs_fonts
@pytest.mark.parametrize(
    "seed",
    ["p-42", "p-53", "rough-c-11"],
    ids=["rules that fade out", "a curl across an empty column", "a narrow grid lost in shadow"],
)
def test_a_poor_photo(seed):
    drawn = draw(seed, damage="poor photo")
    assert [game["white"] and game["white"]["number"] for game in games_in(drawn.content)] == [
        white and white.number for *_, white in drawn.truth.games
    ]


@needs_fonts
def test_grain_in_an_empty_cell_is_not_read():
    assert {row[5] for row in read_table(draw("dev-a-28").content).texts[3:-1]} == {""}


@needs_fonts
def test_on_a_blurred_sheet_no_misread_board_is_clear():
    rows = read_table(draw("rough-a-24", damage="poor photo").content).rows[4:-1]
    assert len(rows) == 33
    assert all(row[0].text == str(board) or row[0].doubtful for board, row in enumerate(rows, start=1))


@needs_fonts
def test_a_blurred_header_of_two_levels():
    texts = read_table(draw("hard-45", ruling="faint grid", damage="poor photo").content).texts
    assert [text for text in texts[2] if text] == ["黑方", "白方"]
    assert texts[3][:5] + texts[3][6:] == ["台号", *["编号", "单位", "姓名", "积分"] * 2]


@needs_fonts
def test_running_text_in_a_long_picture():
    lines = [f"第{number}条比赛采用积分编排制" for number in range(1, 13)]
    picture = Image.new("L", (700, 5_000), 255)
    for index, line in enumerate(lines):
        ImageDraw.Draw(picture).text((30, 30 + 410 * index), line, font=ImageFont.truetype(FONTS[0], 36, 2))
    assert read_text(saved(picture)).replace(" ", "").splitlines() == lines
    assert ["".join(row).replace(" ", "") for row in read_table(saved(picture)).texts] == lines


@pytest.mark.parametrize("size", [(1, 1), (900, 600), (3, 9_000), (60_000, 40)])
def test_a_picture_of_nothing(size):
    content = saved(Image.linear_gradient("L").resize(size))
    assert read_text(content) == ""
    with pytest.raises(NoTableSeen):
        read_table(content)


def test_bad_pdfs():
    with pytest.raises(InvalidInput, match="PDF 已损坏"):
        read_table(b"%PDF-1.7 and no more")
    page = Image.new("L", (9, 9))
    with pytest.raises(TooLarge, match="最多 20 页"):
        read_table(saved(page, "PDF", save_all=True, append_images=[page] * 20))


def test_an_idle_worker_has_loaded_no_engine():
    probe = "import sys, shoutan_ocr.service; print({'cv2', 'onnxruntime', 'PIL'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", probe], text=True).strip() == "set()"
