"""Simulated videos of a bob whose true position is known."""

from fractions import Fraction

import av
import numpy as np

RED, GREY = (200, 40, 30), (150, 155, 150)


def swing(t):
    angle = 0.9 * np.cos(4 * np.asarray(t))
    return 160 + 150 * np.sin(angle), 30 + 150 * np.cos(angle)


def paint(picture, x, y, radius, colour, opacity=1.0):
    top, left = max(int(y - radius - 2), 0), max(int(x - radius - 2), 0)
    part = picture[top : max(int(y + radius + 3), 0), left : max(int(x + radius + 3), 0)]
    rows, columns = np.indices(part.shape[:2])
    cover = (radius + 0.5 - np.hypot(columns + left - x, rows + top - y)).clip(0, 1)
    part += opacity * cover[..., None] * (np.array(colour) - part)


def pendulum(t, radius=9, colour=RED, background=GREY, exposure=0.0):
    """Draw the bob on its string, blurred over an exposure that is centred on `t`."""
    instants = t + exposure * np.linspace(-0.5, 0.5, 9 if exposure else 1)
    pictures = np.full((len(instants), 240, 320, 3), background, np.float32)
    for picture, x, y in zip(pictures, *swing(instants), strict=True):
        picture[np.linspace(30, y, 200).astype(int), np.linspace(160, x, 200).astype(int)] = colour
        paint(picture, x, y, radius, colour)
    return pictures.mean(axis=0)


def film(path, draw, times, *, rotation=0, mirrored=False, stretch=1, pixels="yuv420p"):
    """Write `draw(t)` for each time, with a little noise, stored as a turned phone would.

    Each stored pixel stands for `stretch` of the picture's, side by side.
    """

    def stored(t):
        picture = np.rot90(draw(t)[:, :: -1 if mirrored else 1], -rotation // 90)
        return picture.reshape(len(picture), -1, stretch, 3).mean(2) if stretch > 1 else picture

    height, width, _ = stored(times[0]).shape
    noise = np.random.default_rng(0).normal(0, 3, (height + 16, width, 1)).astype(np.float32)
    with av.open(str(path), "w") as container:
        stream = container.add_stream("libx264", rate=30, options={"preset": "veryfast"})
        encoder = stream.codec_context
        encoder.width, encoder.height, encoder.pix_fmt = width, height, pixels
        encoder.time_base, encoder.sample_aspect_ratio = Fraction(1, 6000), Fraction(stretch)
        if rotation or mirrored:
            stream.set_display_rotation(rotation, hflip=mirrored)
        for index, t in enumerate(times):
            picture = stored(t) + noise[index * 7 % 16 :][:height]
            frame = av.VideoFrame.from_ndarray(picture.clip(0, 255).astype(np.uint8, order="C"))
            frame.pts, frame.time_base = round(t * 6000), Fraction(1, 6000)
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return path
