"""Uploaded pictures: telling them from other files, opening them within limits, and making them small.

Pillow is imported on first use, so that a service that meets no picture stays small.
"""

import base64
import io
import re
from typing import TYPE_CHECKING

from shoutan_common.errors import InvalidInput, TooLarge
from shoutan_common.messages.imports import MAX_UPLOAD_BYTES

if TYPE_CHECKING:
    from PIL.Image import Image

MAX_PIXELS = 30_000_000
MAX_JPEG_PIXELS = 52_000_000  # JPEG can be decoded at half size, so a 50-megapixel camera fits.
MAX_SIDE = 65_000  # The most that JPEG can hold.
HALVED_FROM = 4_000  # A short side of this many pixels adds nothing legible, and takes much memory.
TOO_MANY_PIXELS = (
    f"图片太大：JPEG 最多 {MAX_JPEG_PIXELS // 10_000} 万像素，其他格式最多 {MAX_PIXELS // 10_000} 万，"
    f"边长不超过 {MAX_SIDE}。请缩小后再上传。"
)

MODEL_AIM_BYTES = 256 * 1024
MODEL_MIN_SIDE = 640  # At this size even noise is far within the 1 MB that providers take.
QUALITIES = (85, 70, 55, 40, 30)

_SIGNATURES = {
    "image/jpeg": rb"\xff\xd8\xff",
    "image/png": rb"\x89PNG\r\n",
    "image/webp": rb"RIFF....WEBP",
    "image/heic": rb"....ftyp(hei[cxms]|hev[cx]|m[is]f1)",
}
# In a JPEG, each of these follows a marker and its own length.
_EXIF_OR_XMP = re.compile(rb"\xff\xe1(..)(?:Exif\0\0|http://ns\.adobe\.com/x)", re.DOTALL)
_XMP_PACKET = re.compile(rb"<x:xmpmeta(?:(?!</?x:xmpmeta).)*+</x:xmpmeta>", re.DOTALL)


def picture_type(content: bytes) -> str | None:
    """The media type of a picture that we can open, whatever its file is called."""
    return next((kind for kind, start in _SIGNATURES.items() if re.match(start, content, re.DOTALL)), None)


def is_picture(content: bytes) -> bool:
    return picture_type(content) is not None


def is_pdf(content: bytes) -> bool:
    return not is_picture(content) and b"%PDF-" in content[:1024]


def open_picture(content: bytes) -> "Image":
    """Upright, in RGB, on white where it was transparent, and with no metadata."""
    import pi_heif
    from PIL import Image, ImageOps

    if len(content) > MAX_UPLOAD_BYTES:
        raise TooLarge(f"图片太大：最大 {MAX_UPLOAD_BYTES // 2**20} MB。")
    if not is_picture(content):
        raise InvalidInput("这不是能读取的图片，请上传 JPEG、PNG、WebP 或 HEIC。")
    pi_heif.register_heif_opener()
    try:
        picture: Image.Image = Image.open(io.BytesIO(content))
        limit = MAX_JPEG_PIXELS if picture_type(content) == "image/jpeg" else MAX_PIXELS
        if picture.width * picture.height > limit or max(picture.size) > MAX_SIDE:
            raise TooLarge(TOO_MANY_PIXELS)
        if min(picture.size) >= HALVED_FROM:
            picture.thumbnail((picture.width // 2, picture.height // 2), reducing_gap=1)
        ImageOps.exif_transpose(picture, in_place=True)
        picture = _in_rgb(picture)
    except Image.DecompressionBombError:
        raise TooLarge(TOO_MANY_PIXELS) from None
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError):
        raise InvalidInput("图片已损坏或没有传完整，请重新上传。") from None
    picture.info = {}
    return picture


def without_metadata(content: bytes) -> bytes:
    """What may be kept of an upload: a picture loses its location and all else but its pixels.

    It comes back upright, as PNG if it was one and otherwise as JPEG. A PDF loses its EXIF and XMP, which are
    where a location is written. Other files come back as they are.
    """
    if is_pdf(content):
        return _with_tags_blanked(content)
    if not is_picture(content):
        return content
    picture = open_picture(content)
    if picture_type(content) == "image/png":
        kept = _encode(picture, "PNG", compress_level=3)
        if len(kept) <= MAX_UPLOAD_BYTES:
            return kept
    for quality in (95, *QUALITIES):
        if len(kept := _encode(picture, "JPEG", quality=quality)) <= MAX_UPLOAD_BYTES:
            return kept
    raise TooLarge(TOO_MANY_PIXELS)


def may_hold_location(content: bytes) -> bool:
    """Whether EXIF or XMP is announced anywhere, in the words of any of the formats."""
    return any(tag in content for tag in (b"Exif\0", b"EXIF", b"eXIf", b"type exif", b"ns.adobe.com/x"))


def shrink(picture: "Image") -> bytes:
    """A JPEG for a model. Quality is given up before size, and the long side stays at 640 px or more."""
    from PIL.Image import Resampling

    scaled = picture
    while True:
        for quality in QUALITIES:
            if len(jpeg := _encode(scaled, "JPEG", quality=quality)) <= MODEL_AIM_BYTES:
                return jpeg
        if max(scaled.size) <= MODEL_MIN_SIDE:
            return jpeg
        scale = max(0.8 * max(scaled.size), MODEL_MIN_SIDE) / max(picture.size)
        size = max(1, round(picture.width * scale)), max(1, round(picture.height * scale))
        scaled = picture.resize(size, Resampling.LANCZOS)


def model_parts(picture: "Image") -> list[dict[str, object]]:
    """The picture as parts of a chat message: one, or a long screenshot's strips from top to bottom."""
    urls = (f"data:image/jpeg;base64,{base64.b64encode(shrink(strip)).decode()}" for strip in strips(picture))
    return [{"type": "image_url", "image_url": {"url": url}} for url in urls]


def strips(picture: "Image") -> list["Image"]:
    """Cut a long picture into pieces of about a page's shape, each time between two lines of text."""
    from PIL import Image, ImageFilter

    page = max(picture.width * 3 // 2, 1_000)
    if picture.height <= page * 5 // 3:
        return [picture]
    edges = picture.convert("L").filter(ImageFilter.FIND_EDGES)
    busy = edges.resize((1, picture.height), Image.Resampling.BOX).tobytes()
    cuts = [0]
    while picture.height - cuts[-1] > page * 5 // 4:
        window = range(cuts[-1] + page * 3 // 4, cuts[-1] + page)
        cuts.append(min(window, key=lambda y: sum(busy[y - 2 : y + 3])))
    bottoms = [*cuts[1:], picture.height]
    return [picture.crop((0, top, picture.width, bottom)) for top, bottom in zip(cuts, bottoms, strict=True)]


def _with_tags_blanked(pdf: bytes) -> bytes:
    """A PDF holds its photos as the camera wrote them. Nothing may move, since its index counts bytes."""
    kept, end = bytearray(pdf), 0
    while tags := _EXIF_OR_XMP.search(pdf, end):
        start = tags.end(1)
        end = min(max(tags.start(1) + int.from_bytes(tags[1]), tags.end()), len(pdf))
        kept[start:end] = bytes(end - start)
    return _XMP_PACKET.sub(lambda packet: b" " * len(packet[0]), bytes(kept))


def _in_rgb(picture: "Image") -> "Image":
    from PIL import Image

    if picture.mode.startswith("I"):  # Sixteen bits of grey, which a plain conversion would clip to white.
        picture = picture.point(lambda value: value / 256)
    if not picture.has_transparency_data:
        return picture if picture.mode == "RGB" else picture.convert("RGB")
    paper, picture = Image.new("RGB", picture.size, "white"), picture.convert("RGBA")
    paper.paste(picture, mask=picture)
    return paper


def _encode(picture: "Image", kind: str, **options: int) -> bytes:
    picture.save(file := io.BytesIO(), kind, **options)
    return file.getvalue()
