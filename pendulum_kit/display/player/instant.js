/** @import {Track} from "./types.js" */

/** One time in a run, at which its tracks can be read. Times outside the run take its ends. */
export class Instant {
  /**
   * @param {Float64Array} times
   * @param {number} time
   */
  constructor(times, time) {
    let low = 0;
    let high = times.length - 1;
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if (times[middle] <= time) low = middle;
      else high = middle - 1;
    }
    this.times = times;
    this.time = time;
    /** The last sample that is not later than the time. */
    this.index = low;
    const gap = times[low + 1] - times[low];
    this.fraction = gap > 0 ? Math.max(0, (time - times[low]) / gap) : 0;
    /** Where the time falls among the samples, as an index with a fraction. */
    this.sample = low + this.fraction;
  }

  /**
   * @param {Track | Float64Array} track
   * @returns {number}
   */
  value(track) {
    if (typeof track === "number") return track;
    const before = track[this.index];
    return this.fraction ? before + this.fraction * (track[this.index + 1] - before) : before;
  }

  /**
   * @param {Track[]} point In 2D or 3D.
   * @returns {number[]}
   */
  point(point) {
    return point.map((track) => this.value(track));
  }
}
