"""Fill triangles into a grid of pixels, the nearest in front, for a still picture of a 3D scene."""

import numpy as np


def rasterise(corners: np.ndarray, rows: int, columns: int) -> tuple[np.ndarray, np.ndarray]:
    """Return which triangle each pixel shows (-1 for none), and how near it is there (0 for none).

    ``corners`` has shape (triangles, 3, 3): each corner's column, row and nearness. Nearness is
    1 / depth, which unlike depth changes linearly across the picture.
    """
    by_row = np.argsort(corners[:, :, 1], axis=1)
    top, middle, bottom = np.take_along_axis(corners, by_row[:, :, None], axis=1).swapaxes(0, 1)

    # Each triangle is cut into spans, one for each row of pixels that it crosses.
    triangle, row = _pixels_between(top[:, 1], bottom[:, 1], rows)
    top, middle, bottom, height = top[triangle], middle[triangle], bottom[triangle], row + 0.5
    upper_half = (height < middle[:, 1])[:, None]
    long_side = _crossing(top, bottom, height)
    far_corner = np.asarray(np.where(upper_half, top, bottom))
    short_side = _crossing(middle, far_corner, height)
    left = np.minimum(long_side[:, 0], short_side[:, 0])
    right = np.maximum(long_side[:, 0], short_side[:, 0])
    span, column = _pixels_between(left, right, columns)

    width, _, gain = (short_side - long_side).T
    slope = gain / np.where(width == 0, 1, width)
    at_first_column = long_side[:, 2] + slope * (0.5 - long_side[:, 0])
    nearness = at_first_column[span] + slope[span] * column
    pixel = (row * columns)[span] + column

    nearest = np.zeros(rows * columns)
    np.maximum.at(nearest, pixel, nearness)
    shown = np.full(rows * columns, -1)
    in_front = nearness == nearest[pixel]
    shown[pixel[in_front]] = triangle[span[in_front]]
    return shown.reshape(rows, columns), nearest.reshape(rows, columns)


def _pixels_between(low: np.ndarray, high: np.ndarray, size: int) -> tuple[np.ndarray, np.ndarray]:
    """List the pixels whose centres lie in each interval: the interval's index, and the pixel's."""
    first, end = (np.ceil(edge - 0.5).clip(0, size).astype(int) for edge in (low, high))
    counts = end - first
    interval = np.repeat(np.arange(len(counts)), counts)
    return interval, np.arange(len(interval)) + (end - np.cumsum(counts))[interval]


def _crossing(start: np.ndarray, end: np.ndarray, height: np.ndarray) -> np.ndarray:
    """Return the points where edges pass a height."""
    part = (height - start[:, 1]) / (end[:, 1] - start[:, 1])
    return start + part[:, None] * (end - start)
