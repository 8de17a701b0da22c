"""What a screen or a phone does to a sheet."""

import io
from typing import NamedTuple

import cv2
import numpy as np
from PIL import Image


class Damage(NamedTuple):
    long_side: int
    tilt: float  # Degrees.
    perspective: float  # How far a corner may move, as a share of the sheet.
    curl: float  # As a share of the sheet's width.
    shadow: float
    blur: float  # Pixels.
    noise: float  # Grey levels.
    quality: int


DAMAGE = {
    "screenshot": None,
    "good photo": Damage(3_000, 3, 0.025, 0.002, 0.2, 1.0, 3, 88),
    "hasty photo": Damage(2_400, 7, 0.05, 0.006, 0.4, 1.2, 5, 75),
    "poor photo": Damage(1_700, 10, 0.06, 0.012, 0.55, 1.2, 6, 55),  # As a chat app forwards it.
}


def capture(rng, sheet, damage):
    file = io.BytesIO()
    if harm := DAMAGE[damage]:
        photo = Image.fromarray(_expose(rng, _project(rng, np.asarray(sheet), harm), harm))
        photo = photo.rotate(rng.choice((0, 0, 0, 90, 180, 270)), expand=True)
        photo.convert("RGB").save(file, "JPEG", quality=harm.quality)
    else:
        scale = rng.uniform(0.5, 1)
        size = int(sheet.width * scale), int(sheet.height * scale)
        sheet.resize(size, Image.Resampling.LANCZOS).save(file, "PNG")
    return file.getvalue()


def _project(rng, sheet, harm):
    height, width = sheet.shape
    ys, xs = np.indices(sheet.shape, np.float32)
    bend = harm.curl * width * np.sin(xs / width * rng.uniform(3, 6) + rng.uniform(0, 6))
    curled = cv2.remap(sheet, xs, ys + bend * (0.4 + 0.6 * ys / height), cv2.INTER_LINEAR, borderValue=255)

    corners = np.float32([(0, 0), (width, 0), (width, height), (0, height)])
    shifts = np.float32([rng.uniform(-1, 1) for _ in range(8)]).reshape(4, 2) * harm.perspective
    turn = cv2.getRotationMatrix2D((0, 0), rng.uniform(-harm.tilt, harm.tilt), 1)[:, :2]
    seen = (corners + shifts * min(width, height)) @ turn.T
    extent = np.ptp(seen, axis=0)
    frame = np.maximum(extent, 0.7 * extent.max()) * rng.uniform(1.03, 1.2)
    seen += (frame - extent) / 2 - seen.min(axis=0)
    matrix = cv2.getPerspectiveTransform(corners, np.float32(seen))
    scene = cv2.warpPerspective(curled, matrix, frame.astype(int), borderValue=rng.randint(70, 220))
    scale = harm.long_side / frame.max()
    return cv2.resize(scene, None, None, scale, scale, cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC)


def _expose(rng, scene, harm):
    """Light that falls off, the edge of a shadow, soft focus and grain."""
    ys, xs = np.indices(scene.shape, np.float32) / max(scene.shape)
    angle = rng.uniform(0, 6.3)
    edge = (xs - 0.4) * np.cos(angle) + (ys - 0.4) * np.sin(angle)
    light = (1 - harm.shadow * (0.5 + 0.5 * np.tanh(edge * rng.uniform(5, 60)))) * (0.95 - 0.2 * xs)
    lit = cv2.GaussianBlur((30 + 0.88 * scene) * light, (0, 0), harm.blur * rng.uniform(0.7, 1.1))
    grain = np.random.default_rng(rng.getrandbits(32)).normal(0, harm.noise, scene.shape)
    return (lit + grain).clip(0, 255).astype(np.uint8)
