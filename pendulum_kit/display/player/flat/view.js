/** @import {Drag, Mark, View} from "../types.js" */
/** @import {Instant} from "../instant.js" */
/** @import {Projection} from "./pen.js" */

const GRAB_PIXELS = 20;

/** What the 2D stage and the plots share: marks on a plane, some of which can be dragged. */
export class FlatView {
  /** @type {Mark[]} */
  marks = [];
  /** @type {Mark | undefined} The handle being dragged. */
  held;
  /** @type {Projection | undefined} As last drawn. */
  projection;
  /** @type {Instant | undefined} As last drawn. */
  now;
  /** A plot or a photograph is a map to pick from: a press anywhere brings a handle there. */
  picksAnywhere = true;

  /** @param {((drag: Drag) => void) | undefined} onDrag Absent when there is no kernel to ask. */
  constructor(onDrag) {
    this.onDrag = onDrag;
  }

  /** @type {(x: number, y: number, anywhere?: boolean) => Mark | undefined} */
  handleAt(x, y, anywhere = this.picksAnywhere) {
    if (!this.onDrag || !this.now) return undefined;
    const handles = this.marks.filter((mark) => mark.kind === "handle");
    const distanceTo = (mark) => {
      const [left, top] = this.projection.toPixels(...this.now.point(mark.at));
      return Math.hypot(x - left, y - top);
    };
    const [nearest] = handles.sort((one, other) => distanceTo(one) - distanceTo(other));
    const inReach = nearest && (anywhere || distanceTo(nearest) < GRAB_PIXELS);
    return inReach ? nearest : undefined;
  }

  /** @type {View["pointerDown"]} */
  pointerDown(x, y) {
    this.held = this.handleAt(x, y);
    if (this.held) this.pointerMove(x, y);
    return Boolean(this.held);
  }

  /** @type {View["pointerMove"]} */
  pointerMove(left, top) {
    const [x, y] = this.projection.fromPixels(left, top);
    this.onDrag({ index: this.held.index, x, y });
  }

  pointerUp() {
    this.held = undefined;
  }
}
