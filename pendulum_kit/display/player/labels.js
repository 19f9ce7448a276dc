// The words on the board. Each goes to the nearest place where it covers no other word and no bob.

import { clamp, shortNumber } from "./numbers.js";

/** @import {Rect, Theme} from "./types.js" */

/**
 * @typedef {object} Label
 * @property {string} text
 * @property {number} x
 * @property {number} y
 * @property {string} color
 * @property {Rect} rect The view, which the label may not leave.
 * @property {[number, number]} [side] A unit vector from (x, y) to the label; else it is centred.
 * @property {number} [size] In pixels.
 * @property {boolean} [fixed] Whether it stays in its place, whatever is there.
 */

/** The displacements to try, smallest first: twelve directions on each of ten circles. */
const DISPLACEMENTS = Array.from({ length: 121 }, (_, index) => {
  const [radius, angle] = [4 * Math.ceil(index / 12), (index * Math.PI) / 6];
  return [radius * Math.sin(angle), -radius * Math.cos(angle)];
});

/** @type {(metres: number, rect: Rect, theme: Theme) => Label} For the bottom right corner. */
export function gridLabel(metres, rect, theme) {
  const text = `grid ${shortNumber(metres)} m`;
  return { text, x: Infinity, y: Infinity, color: theme.muted, rect, size: 11, fixed: true };
}

export class Labels {
  /** @type {Label[]} Earlier labels choose their places first. */
  waiting = [];
  /** Boxes by their centre and half their sides, each with a rounded margin of `radius`. */
  taken = [];

  /** @param {Label} label */
  add(label) {
    this.waiting.push(label);
  }

  /** @type {(x: number, y: number, radius: number) => void} Keeps labels off a disc. */
  avoid(x, y, radius) {
    this.taken.push({ x, y, across: 0, up: 0, radius });
  }

  /** @type {(context: CanvasRenderingContext2D, theme: Theme) => void} */
  write(context, theme) {
    Object.assign(context, { textAlign: "center", textBaseline: "middle", lineJoin: "round" });
    // A halo keeps a label readable where it crosses a line.
    Object.assign(context, { strokeStyle: theme.background, lineWidth: 3 });
    for (const label of this.waiting) {
      const { text, color, size = 14 } = label;
      Object.assign(context, { font: theme.font(size), fillStyle: color });
      const box = this.place(label, context.measureText(text).width / 2 + 1, size / 2);
      this.taken.push(box);
      context.strokeText(text, box.x, box.y);
      context.fillText(text, box.x, box.y);
    }
  }

  /** @type {(label: Label, across: number, up: number) => object} Given half its two sides. */
  place({ x, y, rect, side = [0, 0], fixed }, across, up) {
    x += 4 * side[0] + across * clamp(1.5 * side[0], -1, 1);
    y += 12 * side[1];
    const boxAt = ([dx, dy]) => ({
      x: clamp(x + dx, rect.x + across + 3, rect.x + rect.width - across - 3),
      y: clamp(y + dy, rect.y + up + 2, rect.y + rect.height - up - 2),
      across,
      up,
      radius: 0,
    });
    const isFree = (box) => !this.taken.some((other) => collides(box, other));
    const free = fixed ? undefined : DISPLACEMENTS.find((shift) => isFree(boxAt(shift)));
    return boxAt(free ?? [0, 0]);
  }
}

/** @type {(box: object, other: object) => boolean} A label wholly inside a disc is left there. */
function collides(box, other) {
  const [dx, dy] = [Math.abs(box.x - other.x), Math.abs(box.y - other.y)];
  const gapX = Math.max(0, dx - box.across - other.across);
  const gapY = Math.max(0, dy - box.up - other.up);
  const inside = Math.hypot(dx + box.across, dy + box.up) < other.radius - 4;
  return Math.hypot(gapX, gapY) <= other.radius && !inside;
}
