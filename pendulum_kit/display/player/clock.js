import { clamp } from "./numbers.js";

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
  /** @type {number | undefined} The real time of the last tick, in ms, if it was running. */
  tickedAt;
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
    const now = performance.now();
    if (this.tickedAt) this.tick(now);
    [this.start, this.end, this.sceneSpeed] = [t[0], t[t.length - 1], speed];
    const sameDrag = now - this.changedAt < DRAG_PAUSE_MS;
    this.changedAt = now;
    this.seek(this.wanted && !sameDrag ? this.start : this.time);
  }

  /** @type {(time: number) => number} From 0 at the start to 1 at the end. */
  share(time) {
    return (time - this.start) / (this.end - this.start);
  }

  /** @param {number} time */
  seek(time) {
    this.time = clamp(time, this.start, this.end);
  }

  restart() {
    [this.time, this.wanted, this.tickedAt] = [this.start, true, undefined];
  }

  toggle() {
    this.wanted = !this.playing;
    if (this.wanted && this.time >= this.end) this.restart();
  }

  /** @param {number} steps Each is a fiftieth of a second of playback. */
  step(steps) {
    this.wanted = false;
    this.seek(this.time + (steps * this.speed * this.sceneSpeed) / 50);
  }

  /** @param {number} [now] The real time in milliseconds, or nothing to stand still. */
  tick(now) {
    // The cap keeps a run from leaping ahead after the page has been in the background.
    const seconds = clamp((now - (this.tickedAt ?? now)) / 1000, 0, 0.25);
    this.tickedAt = now;
    if (!this.playing || !now) return;
    if (this.time >= this.end) this.time = this.start;
    else this.seek(this.time + seconds * this.speed * this.sceneSpeed);
  }
}
