"""Large constant data, such as a mesh or an image, that a player needs only once."""

import pickle
from hashlib import sha256

import numpy as np


class Asset:
    """Named arrays, known by their content so that an unchanged one is never sent again."""

    def __init__(self, **arrays: np.ndarray) -> None:
        self.arrays = {name: np.ascontiguousarray(array) for name, array in arrays.items()}
        self.size = sum(array.nbytes for array in self.arrays.values())
        self.key = sha256(pickle.dumps(self.arrays)).hexdigest()[:16]
