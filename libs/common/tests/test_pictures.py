import io
import random

import pypdfium2
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import ExifTags, Image, ImageDraw

from shoutan_common import pictures
from shoutan_common.errors import InvalidInput, TooLarge
from shoutan_common.pictures import (
    is_picture,
    may_hold_location,
    open_picture,
    shrink,
    strips,
    without_metadata,
)


def saved(picture, kind, **options):
    picture.save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def noise(width, height):
    return Image.frombytes("RGB", (width, height), random.Random(0).randbytes(width * height * 3))


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP"])
def test_what_is_kept_is_upright_and_has_no_location(kind):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    exif[ExifTags.IFD.GPSInfo] = {ExifTags.GPS.GPSAreaInformation: b"at home"}
    content = saved(noise(60, 40), kind, exif=exif, xmp=b"at home", comment="at home")
    assert b"at home" in content
    assert may_hold_location(content)

    kept = without_metadata(content)
    assert not may_hold_location(kept)
    assert b"at home" not in kept
    assert Image.open(io.BytesIO(kept)).size == (40, 60)
    assert not Image.open(io.BytesIO(kept)).getexif()


def test_a_pdf_loses_the_locations_of_its_photos_and_looks_the_same():
    exif = Image.Exif()
    exif[ExifTags.IFD.GPSInfo] = {ExifTags.GPS.GPSAreaInformation: b"at home"}
    content = saved(noise(60, 40), "PDF", exif=exif, xmp=b"at home") + b"%<x:xmpmeta>at home</x:xmpmeta>"
    assert content.count(b"at home") == 3

    kept = without_metadata(content)
    assert b"at home" not in kept
    before, after = (pypdfium2.PdfDocument(pdf)[0].render().to_pil().tobytes() for pdf in (content, kept))
    assert before == after


def test_other_files_pass_untouched():
    assert not is_picture(content := "台号,编号".encode())
    assert without_metadata(content) == content


@pytest.mark.parametrize(
    ("mode", "colour", "grey"),
    [("RGBA", (0, 0, 0, 0), 255), ("I;16", 0x4000, 64), ("L", 9, 9), ("1", 1, 255)],
)
def test_every_kind_of_png_looks_as_it_would_on_paper(mode, colour, grey):
    assert open_picture(saved(Image.new(mode, (4, 4), colour), "PNG")).getpixel((0, 0)) == (grey,) * 3


def test_limits():
    with pytest.raises(TooLarge, match="5200 万像素"):
        open_picture(saved(Image.new("1", (8_000, 8_000)), "PNG"))
    with pytest.raises(TooLarge, match="10 MB"):
        open_picture(saved(noise(8, 8), "JPEG") + bytes(10 * 2**20))


@given(st.sampled_from(["JPEG", "PNG", "WEBP"]), st.integers(12, 400))
def test_a_file_that_was_cut_short_is_refused(kind, length):
    with pytest.raises(InvalidInput, match="损坏"):
        open_picture(saved(noise(60, 40), kind)[:length])


def test_quality_is_given_up_before_size():
    picture = noise(800, 800)
    assert len(saved(picture, "JPEG", quality=85)) > 256 * 1024 >= len(jpeg := shrink(picture))
    assert Image.open(io.BytesIO(jpeg)).size == (800, 800)


def test_size_falls_by_fifths_and_stops_at_640(monkeypatch):
    assert Image.open(io.BytesIO(shrink(noise(1_100, 1_100)))).size == (880, 880)
    monkeypatch.setattr(pictures, "MODEL_AIM_BYTES", 1)
    assert Image.open(io.BytesIO(shrink(noise(900, 450)))).size == (640, 320)
    assert len(saved(noise(640, 640), "JPEG", quality=85)) < 2**20


def test_a_long_screenshot_is_cut_between_its_lines():
    picture = Image.new("RGB", (600, 6_000), "white")
    for y in range(10, 6_000, 47):
        ImageDraw.Draw(picture).text((10, y), "Board 12 Hg", fill="black", font_size=30)
    pieces = strips(picture)
    assert len(pieces) > 4
    assert sum(piece.height for piece in pieces) == 6_000
    assert all(piece.convert("L").crop((0, 0, 600, 1)).getextrema() == (255, 255) for piece in pieces)
