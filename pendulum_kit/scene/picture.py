"""A photograph or a video frame, compressed so that a notebook which shows it stays small."""

from functools import lru_cache
from io import BytesIO

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image

from pendulum_kit.scene.asset import Asset


def checked_pixels(pixels: ArrayLike) -> np.ndarray:
    """Return a grey or colour picture as bytes; floats are taken to run from 0 to 1."""
    array = np.asarray(pixels)
    grey_or_colour = array.ndim == 2 or array.shape[2:] in ((3,), (4,))
    if not grey_or_colour or not array.size or array.dtype.kind not in "uif":
        raise ValueError(
            "an image must be an array of numbers, rows × columns for grey or rows × columns × 3 "
            f"for colour, got shape {array.shape}"
        )
    if array.ndim == 3:
        array = array[..., :3]
    if array.dtype == np.uint8:
        return array
    white = 1 if array.dtype.kind == "f" else 255
    if not 0 <= array.min() <= array.max() <= white:
        raise ValueError(
            "an image's values must be whole numbers from 0 to 255, or floats from 0 to 1, "
            f"got {array.dtype} from {array.min():g} to {array.max():g}"
        )
    return np.round(array * (255 / white)).astype(np.uint8)


@lru_cache(maxsize=2)  # Every slider move draws the same frame again.
def compressed(pixels: bytes, shape: tuple[int, ...]) -> Asset:
    """Return a picture as an asset that holds a JPEG file."""
    file = BytesIO()
    picture = Image.fromarray(np.frombuffer(pixels, np.uint8).reshape(shape))
    picture.save(file, "JPEG", quality=85, subsampling=0)  # Thin lines keep their colour.
    return Asset(jpeg=np.frombuffer(file.getvalue(), np.uint8))
