// Affine maps in 3D. A map is twelve numbers: the images of the three axes, then of the origin.

/** @typedef {number[]} Affine */

/** @type {(shift: number[]) => Affine} */
export function translation(shift) {
  return [1, 0, 0, 0, 1, 0, 0, 0, 1, ...shift];
}

/** @type {(map: Affine, vector: ArrayLike<number>, weight?: 0 | 1) => number[]} 0: a direction. */
export function mapped(map, [x, y, z], weight = 1) {
  return [0, 1, 2].map((i) => x * map[i] + y * map[3 + i] + z * map[6 + i] + weight * map[9 + i]);
}

/** @type {(outer: Affine, inner: Affine) => Affine} The map that applies `inner` first. */
export function compose(outer, inner) {
  const both = inner.slice();
  for (let from = 0; from < 12; from += 3) {
    for (let i = 0; i < 3; i++) {
      const turned = outer[i] * inner[from] + outer[3 + i] * inner[from + 1];
      both[from + i] = turned + outer[6 + i] * inner[from + 2] + (from < 9 ? 0 : outer[9 + i]);
    }
  }
  return both;
}
