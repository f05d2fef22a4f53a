"""Tells ink from its paper: from shadows, from the desk around it, from ruled lines and specks."""

import numpy as np
from PIL import Image, ImageFilter

from engine.arrays import Array, spaced
from engine.data.pictures.ground import INKED, PLAIN, border_of
from engine.data.pictures.sets import WHITE

SHADOW_REACH, SHADOW_SIDE = 9, 24  # paper is the lightest within so many of so many parts
PAPER_SHARE, PAPER_TONE, LOOKED_AT = 0.75, 20, 40
SHEET_SHARE, SHEET_SQUARENESS, SHEET_INK = 0.25, 0.82, (0.001, 0.25)
THIN = 0.03  # of a side: a ruled line, a sheet's rim, and a gap within a stroke
LESSER, NEAR = 0.15, 0.6  # of the main mark's ink, and of its size
SMALLEST_DIRTY = 64  # pixels a side


def ink_in(dots: Array) -> tuple[Array, bool]:
    """How far each dot differs from the paper beside it, and whether the ink is the darker."""
    ground = np.median(dots.reshape(-1, dots.shape[-1]), axis=0)
    if not np.abs(np.median(border_of(dots), axis=0) - ground).max() < 2 * PLAIN:
        ground = np.median(border_of(dots), axis=0)
    is_dark = bool(ground.mean() - dots.min() > dots.max() - ground.mean())
    light = dots if is_dark else WHITE - dots
    papers = []
    for own in np.moveaxis(light, -1, 0):
        coarse = Image.fromarray(own).resize((SHADOW_SIDE,) * 2, Image.Resampling.BOX)
        lightest = coarse.filter(ImageFilter.MaxFilter(SHADOW_REACH))
        papers.append(lightest.filter(ImageFilter.MinFilter(SHADOW_REACH)).resize(own.shape[::-1]))
    paper = np.dstack([np.asarray(own, np.float32) for own in papers])
    # A blot too wide to be told from a shadow is ink all the same.
    usual = ground if is_dark else WHITE - ground
    return (np.where(paper < 0.45 * usual, usual, paper) - light).clip(0), is_dark


def without_faint(strength: Array) -> Array:
    return np.asarray(strength * (strength.max(axis=-1, keepdims=True) > INKED * strength.max()))


def lie_on_paper(pictures: Array) -> bool:
    """Whether they are marks on any ground, in any light."""
    bare = [ink_in(own)[0].max(axis=-1) < PAPER_TONE for own in spaced(pictures, LOOKED_AT)]
    return bool(bare and np.median(np.mean(bare, axis=(1, 2))) > PAPER_SHARE)


def sheet_in(dots: Array) -> Array:
    """The sheet alone, where a darker desk is seen around it."""
    if min(dots.shape[:2]) < SMALLEST_DIRTY:
        return dots
    from scipy import ndimage

    tones = dots.mean(axis=-1)
    is_light = tones > np.quantile(tones, [0.05, 0.95]).mean()
    if border_of(is_light).mean() > 0.5 or not is_light.any():
        return dots
    patches = ndimage.label(is_light)[0]
    sheet = ndimage.binary_fill_holes(patches == np.bincount(patches[is_light]).argmax())
    (box,) = ndimage.find_objects(sheet.astype(np.int8))
    is_written = SHEET_INK[0] < 1 - is_light[sheet].mean() < SHEET_INK[1]
    if not (is_written and sheet.mean() > SHEET_SHARE and sheet[box].mean() > SHEET_SQUARENESS):
        return dots
    inner = ndimage.minimum_filter(sheet, round(THIN * len(sheet)) | 1)
    paper = np.median(dots[sheet], axis=0).astype(np.uint8)
    return np.asarray(np.where(inner[..., None], dots, paper)[box])


def without_dirt(strength: Array) -> Array:
    """The main mark, with whatever is near it or of its own order."""
    if min(strength.shape[:2]) < SMALLEST_DIRTY or strength.max() < PLAIN:
        return without_faint(strength)
    from scipy import ndimage

    unruled = _without_lines(_without_lines(strength).swapaxes(0, 1)).swapaxes(0, 1)
    strength = without_faint(unruled if unruled.max() >= PLAIN else strength)
    mass = strength.max(axis=-1)
    is_solid = ndimage.uniform_filter(mass, 3) > INKED * mass.max() / 1.5  # unlike grain
    marks, count = ndimage.label(ndimage.maximum_filter(is_solid, round(THIN * len(mass)) | 1))
    if not count:
        return strength
    masses = np.bincount(marks.ravel(), mass.ravel())[1:]
    boxes = np.array(
        [[(own.start, own.stop) for own in box] for box in ndimage.find_objects(marks)]
    )
    starts, ends = boxes[..., 0], boxes[..., 1]
    is_inside = ((starts > 0) & (ends < mass.shape)).all(axis=1)
    is_large = is_inside & (masses >= LESSER * masses.max())
    main = np.argmax(masses * is_large if is_large.any() else masses)
    reach = NEAR * (ends - starts)[main].max()
    is_near = ((starts >= starts[main] - reach) & (ends <= ends[main] + reach)).all(axis=1)
    is_kept = is_near | (is_inside & (masses >= LESSER * masses[main]))
    return np.asarray(strength * np.append(False, is_kept)[marks][..., None])


def _without_lines(strength: Array) -> Array:
    """Thin ones, from the left edge to the right."""
    from scipy import ndimage

    across = np.quantile(strength, 0.05, axis=1, keepdims=True)
    wide = ndimage.grey_opening(across, (round(THIN * len(strength)) + 1, 1, 1))
    is_line = (across - wide).max(axis=-1, keepdims=True) > PLAIN / 2
    return np.asarray((strength - is_line * np.median(strength, axis=1, keepdims=True)).clip(0))
