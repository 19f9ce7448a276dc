/** @import {Scene} from "./types.js" */

const DRAG_PAUSE_MS = 400;

/** The time on show, shared by every view of a player. */
export class Clock {
  time = 0;
  start = 0;
  end = 0;
  /** The reader's choice, on top of the scene's own speed. */
  speed = 1;
  sceneSpeed = 1;
  loop = true;
  changedAt = -Infinity;
  /** Whether the reader wants it to run; it also stands still at the end of a run. */
  wanted = !matchMedia("(prefers-reduced-motion: reduce)").matches;

  /** @returns {boolean} */
  get playing() {
    return this.wanted && this.end > this.start && (this.loop || this.time < this.end);
  }

  /**
   * A new run plays from its start, and plays on through the further runs of the same drag. A
   * paused one keeps its time, to compare the two there.
   * @param {Scene} scene
   */
  setScene({ t, speed }) {
    [this.start, this.end, this.sceneSpeed] = [t[0], t[t.length - 1], speed];
    const sameDrag = performance.now() - this.changedAt < DRAG_PAUSE_MS;
    this.changedAt = performance.now();
    this.seek(this.wanted && !sameDrag ? this.start : this.time);
  }

  /** @type {(time: number) => number} From 0 at the start to 1 at the end. */
  share(time) {
    return (time - this.start) / (this.end - this.start);
  }

  /** @param {number} time */
  seek(time) {
    this.time = Math.max(this.start, Math.min(this.end, time));
  }

  toggle() {
    this.wanted = !this.playing;
    if (this.wanted && this.time >= this.end) this.time = this.start;
  }

  /** @param {number} steps Each is a fiftieth of a second of playback. */
  step(steps) {
    this.wanted = false;
    this.seek(this.time + (steps * this.speed * this.sceneSpeed) / 50);
  }

  /** @param {number} seconds Of real time. */
  advance(seconds) {
    if (!this.playing) return;
    if (this.time >= this.end) this.time = this.start;
    else this.seek(this.time + seconds * this.speed * this.sceneSpeed);
  }
}
