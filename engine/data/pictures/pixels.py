"""One picture, as people have them, brought to the pixels that a network takes."""

import warnings
from typing import IO

import numpy as np
from PIL import Image, ImageOps

from engine.arrays import Array
from engine.data.pictures.ground import border_of, has_plain_border
from engine.data.pictures.sets import WHITE

FORMATS = ("JPEG", "PNG", "BMP", "GIF", "TIFF", "WEBP", "PPM")
MOST_PIXELS = 110_000_000
WORKING_SIDE = 512  # a large picture is first made about this small, which is quick
LUMA = np.array([0.299, 0.587, 0.114], np.float32)


class Unreadable(ValueError):
    """Its text completes "the file ..."."""


def _opened(file: IO[bytes]) -> Image.Image:
    """Only its header is read."""
    too_large = Unreadable(f"has more than the limit of {MOST_PIXELS // 10**6} million pixels")
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            picture = Image.open(file, formats=FORMATS)
    except Image.DecompressionBombError:
        raise too_large from None
    except (OSError, ValueError, SyntaxError):
        raise Unreadable("is no JPEG, PNG, BMP, GIF, TIFF or WebP picture") from None
    if picture.width * picture.height > MOST_PIXELS:
        raise too_large
    return picture


def open_picture(file: IO[bytes]) -> Image.Image:
    """Upright, opaque, in 8-bit colour, and no larger than it need be."""
    picture = _opened(file)
    try:
        picture.draft(None, (WORKING_SIDE, WORKING_SIDE))
        return plain_picture(picture)
    except (OSError, ValueError, SyntaxError, EOFError):
        raise Unreadable("is damaged or cut off") from None


def plain_picture(picture: Image.Image) -> Image.Image:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # of faulty metadata
        picture = ImageOps.exif_transpose(picture) or picture
    if picture.mode[0] in "IF":  # Pillow would clip these to 8 bits
        values = np.nan_to_num(np.asarray(picture, np.float32))
        most = 65535 if picture.mode.startswith("I;16") or values.max() > WHITE else WHITE
        most = 1 if picture.mode == "F" and values.max() <= 1 else most
        picture = Image.fromarray((values.clip(0, most) * (WHITE / most)).round().astype(np.uint8))
    picture = picture.convert("RGBA" if picture.has_transparency_data else "RGB")
    picture = picture.reduce(max(1, min(picture.size) // WORKING_SIDE))
    if picture.mode == "RGBA":
        colours = np.asarray(picture)
        seen = colours[colours[..., 3] > WHITE / 2][:, :3]
        is_pale = len(seen) and seen.min() > 0.8 * WHITE  # it would vanish on white
        paper = Image.new("RGBA", picture.size, "black" if is_pale else "white")
        picture = Image.alpha_composite(paper, picture).convert("RGB")
    return picture


def brought_to(picture: Image.Image, height: int, width: int) -> Array:
    """(height, width, 3) in bytes. On a plain ground all is kept, and else the middle."""
    size, method = (width, height), Image.Resampling.BILINEAR
    if picture.size == size:
        return np.asarray(picture)
    is_alike = abs(picture.width * height - picture.height * width) < max(picture.size)
    if not is_alike and has_plain_border(colours := np.asarray(picture)):
        ground = tuple(np.median(border_of(colours), axis=0).astype(int).tolist())
        picture.thumbnail((8 * width, 8 * height), method)
        whole = max(picture.width / width, picture.height / height)
        picture = ImageOps.pad(picture, (round(whole * width), round(whole * height)), color=ground)
    return np.asarray(ImageOps.fit(picture, size, method))


def in_colours(pictures: Array, colours: int) -> Array:
    """(..., 3) or (..., 1) in bytes, with so many colours."""
    if pictures.shape[-1] == colours:
        return pictures
    if colours > 1:
        return pictures.repeat(colours, axis=-1)
    return np.asarray((pictures @ LUMA + 0.5).astype(np.uint8)[..., None])


def as_picture(pixels: Array) -> Image.Image:
    return Image.fromarray(in_colours(pixels, 3))
