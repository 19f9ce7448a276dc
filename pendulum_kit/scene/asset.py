"""Large constant data, such as a mesh or an image, that a player needs only once."""

from hashlib import sha256

import numpy as np


class Asset:
    """Named arrays, known by their content so that an unchanged one is never sent again."""

    def __init__(self, **arrays: np.ndarray) -> None:
        self.arrays = {name: np.ascontiguousarray(array) for name, array in arrays.items()}
        digest = sha256()
        for name, array in self.arrays.items():
            digest.update(f"{name}{array.dtype}{array.shape}".encode())
            digest.update(array.tobytes())
        self.key = digest.hexdigest()[:16]
