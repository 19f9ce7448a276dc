// One shape of a scene, where it is at a given time.

import { compose, mapped } from "./affine.js";

/** @import {Affine} from "./affine.js" */

/**
 * What Shape.encode sends. `position`, `rotation` and `size` hold one row, or one per sample.
 * @typedef {object} EncodedShape
 * @property {{vertices: Float32Array, normals: Float32Array, triangles: Uint32Array,
 *   spine?: Float32Array, stripe?: Uint8Array, coarse?: Uint32Array}} mesh
 * @property {string} kind
 * @property {number[]} frame the shape's three axes in the body's axes
 * @property {number[]} offset r_shape
 * @property {ArrayLike<number>} position rows of x, y, z
 * @property {ArrayLike<number>} rotation rows of quaternions x, y, z, w
 * @property {ArrayLike<number>} size rows of three scales for the vertices, three for the spine
 * @property {number[]} color
 * @property {number} specular
 * @property {string} label
 * @property {boolean} axes
 */

/** Return the row at a fractional `sample`. Rows of four are quaternions. */
export function blendRows(rows, width, sample) {
  const start = Math.min(Math.floor(sample) * width, rows.length - width);
  const row = [];
  for (let i = 0; i < width; i++) row.push(rows[start + i]);
  let [before, after] = [1 - (sample % 1), sample % 1];
  if (!after || start + width === rows.length) return row;
  if (width === 4) {
    const cosine = row.reduce((sum, part, i) => sum + part * rows[start + width + i], 0);
    const angle = Math.max(Math.acos(Math.min(Math.abs(cosine), 1)), 1e-6);
    before = Math.sin(before * angle) / Math.sin(angle);
    // q and -q are one orientation; the nearer of them turns along the short arc.
    after = ((cosine < 0 ? -1 : 1) * Math.sin(after * angle)) / Math.sin(angle);
  }
  return row.map((part, i) => before * part + after * rows[start + width + i]);
}

export class SpaceBody {
  /** @param {EncodedShape} shape @param {number} sample Which may be fractional. */
  constructor(shape, sample) {
    this.shape = shape;
    this.size = blendRows(shape.size, 6, sample);
    const [x, y, z, w] = blendRows(shape.rotation, 4, sample);
    /** @type {Affine} From the body's axes to the world's. */
    this.pose = [1 - 2 * (y * y + z * z), 2 * (x * y + z * w), 2 * (x * z - y * w)];
    this.pose.push(2 * (x * y - z * w), 1 - 2 * (x * x + z * z), 2 * (y * z + x * w));
    this.pose.push(2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y));
    this.pose.push(...blendRows(shape.position, 3, sample));
    /** @type {Affine} From the shape's axes to the world's. */
    this.placement = compose(this.pose, (shape.inBody ??= shape.frame.concat(shape.offset)));
  }

  /**
   * Write a mesh's vertices, at this body's size, into an array. Most of a frame's time can go
   * here: it is ten times slower if it is ever given plain arrays in place of typed ones.
   * @param {{vertices: Float32Array, spine?: Float32Array}} mesh
   * @param {Affine} map From the shape's axes to those that are wanted.
   * @param {Float64Array} points Takes each x, y and z, from `at`, `stride` apart.
   * @returns {number} Where they end.
   */
  placeMesh({ vertices, spine }, map, points, at, stride) {
    const { size } = this;
    for (let i = 0; i < vertices.length; i += 3, at += stride) {
      const x = vertices[i] * size[0] + (spine ? spine[i] * size[3] : 0);
      const y = vertices[i + 1] * size[1] + (spine ? spine[i + 1] * size[4] : 0);
      const z = vertices[i + 2] * size[2] + (spine ? spine[i + 2] * size[5] : 0);
      points[at] = x * map[0] + y * map[3] + z * map[6] + map[9];
      points[at + 1] = x * map[1] + y * map[4] + z * map[7] + map[10];
      points[at + 2] = x * map[2] + y * map[5] + z * map[8] + map[11];
    }
    return at;
  }

  /** @returns {{point: number[], normal: number[]}} The face of its box that looks most up. */
  top() {
    const { placement, size } = this;
    const rises = [1, 4, 7].map((at) => Math.abs(placement[at]));
    const axis = rises.indexOf(Math.max(...rises));
    const [rise, middle] = [placement[3 * axis + 1], [size[0] / 2, 0, 0]];
    middle[axis] += (Math.sign(rise) * size[axis]) / 2;
    const normal = placement.slice(3 * axis, 3 * axis + 3).map((part) => part / rise);
    return { point: mapped(placement, middle), normal };
  }

  /** @type {(floor: SpaceBody) => boolean} False only if its shadow cannot fall on the floor. */
  mayShade(floor) {
    // The other kinds are not held within the box of their size.
    if (["spring", "beam", "cone", "gearwheel", "dxf"].includes(this.shape.kind)) return true;
    return [0, 2].every((axis) => {
      const [own, other] = [this.span(axis), floor.span(axis)];
      return Math.abs(own.centre - other.centre) <= own.reach + other.reach;
    });
  }

  /** The centre of the box of the body's size along one of the world's axes, and its reach. */
  span(axis) {
    const sides = [0, 1, 2].map((side) => this.size[side] * this.placement[3 * side + axis]);
    const reach = sides.reduce((sum, side) => sum + Math.abs(side) / 2, 0);
    return { centre: this.placement[9 + axis] + sides[0] / 2, reach };
  }
}
