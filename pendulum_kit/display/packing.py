"""Turn a scene into the bytes that player/unpack.js reads.

A packet is the length of a JSON header (4 bytes, little-endian), the header, then the arrays that
it points to, each starting on a multiple of 8 bytes.
"""

import json
from collections.abc import Collection
from typing import Any

import numpy as np

from pendulum_kit.scene.asset import Asset

_SMALL_BYTES = 20_000


def pack_scene(data: dict[str, Any], sent: Collection[str] = ()) -> tuple[bytes, dict[str, Asset]]:
    """Return the packet for an encoded scene, and the assets that it names but does not hold.

    Once assets have been `sent`, a small new one goes in the packet, or all would be sent again.
    """
    # Times keep double precision: a 0.1 ms contact can come minutes into a run.
    return _pack(data, exact={id(layer["t"]) for layer in [data, *data["ghosts"]]}, sent=sent)


def pack_assets(assets: dict[str, Asset]) -> bytes:
    """Return one packet that holds the arrays of all these assets."""
    return _pack({key: asset.arrays for key, asset in assets.items()}, exact=set(), sent=())[0]


def _pack(data: Any, exact: set[int], sent: Collection[str]) -> tuple[bytes, dict[str, Asset]]:
    assets: dict[str, Asset] = {}
    offsets: dict[bytes, int] = {}  # A rod, its bob and their trail share one copy of a track.
    body = bytearray()

    def refer(value: object) -> object:
        if isinstance(value, Asset):
            if sent and value.key not in sent and value.size < _SMALL_BYTES:
                return value.arrays
            assets[value.key] = value
            return {"$asset": value.key}
        if not isinstance(value, np.ndarray | np.generic):
            raise ValueError(f"a scene holds only numbers and text, got {value!r:.80}")
        if value.ndim == 0:
            return value.item()
        kind = "f4" if value.dtype.kind == "f" else "u1" if value.itemsize == 1 else "u4"
        kind = "f8" if id(value) in exact else kind
        raw = value.astype("<" + kind).tobytes()
        if raw not in offsets:
            offsets[raw] = len(body)
            body.extend(raw + bytes(-len(raw) % 8))
        return {"$array": [kind, offsets[raw], value.size]}

    with np.errstate(over="ignore"):
        header = json.dumps(data, default=refer, allow_nan=False, separators=(",", ":")).encode()
    header += b" " * (-(len(header) + 4) % 8)
    return len(header).to_bytes(4, "little") + header + body, assets
