// Where the picture is shown: in the page, on the whole screen or on paper.

import { element } from "./controls.js";

/** @import {Size} from "./types.js" */

/** A full screen and a printed page both show a picture of about this size, magnified. */
const NOMINAL = { width: 760, height: 280, plotHeight: 85 };
const PAPER = { width: NOMINAL.width, height: 320, zoom: 2.5 };

export class Surface {
  visible = false;
  printing = false;
  width = 0;
  height = 0;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {{restyle: () => void, requestDraw: () => void, draw: () => void}} player
   * @param {AbortSignal} [signal] Stops the watching.
   */
  constructor(canvas, player, signal) {
    this.root = element("div", { className: "pk-picture" }, canvas);
    const observers = [
      new IntersectionObserver((entries) => {
        this.visible = entries.at(-1).isIntersecting;
        player.restyle();
      }),
      new ResizeObserver((entries) => {
        const { width, height } = entries.at(-1).contentRect;
        [this.width, this.height] = [Math.floor(width) || this.width, Math.floor(height)];
        player.requestDraw();
      }),
    ];
    for (const observer of observers) observer.observe(this.root);
    signal?.addEventListener("abort", () => {
      for (const observer of observers) observer.disconnect();
      this.visible = false;
    });
    // No frame is drawn while a page prints, so every player draws at once, seen or not.
    const onPrint = ({ type }) => {
      this.printing = type === "beforeprint";
      player.restyle();
      player.draw();
    };
    for (const type of ["beforeprint", "afterprint"]) {
      window.addEventListener(type, onPrint, { signal });
    }
    const closeGap = () => this.fullScreen || this.gap?.style.removeProperty("min-height");
    document.addEventListener("fullscreenchange", closeGap, { signal });
  }

  /** @returns {boolean} */
  get fullScreen() {
    return Boolean(document.fullscreenElement?.contains(this.root));
  }

  toggleFullScreen() {
    if (this.fullScreen) return document.exitFullscreen();
    const whole = this.root.closest(".pk-explorer, .pk-saved");
    // The page behind keeps its length, and so the reader's place.
    this.gap = whole.parentElement;
    this.gap.style.minHeight = `${this.gap.offsetHeight}px`;
    whole.requestFullscreen().then(() => this.root.firstChild.focus());
  }

  /**
   * @param {number} plots How many graphs the picture stacks.
   * @returns {Size}
   */
  size(plots) {
    if (this.printing) return PAPER;
    // On a laptop, a title, a short cell, the sliders and the player must all fit in the window.
    const inPage = Math.round(Math.max(280, Math.min(380, 0.39 * window.innerHeight)));
    if (!this.fullScreen) return { width: this.width, height: inPage, zoom: 1 };
    const leastHeight = Math.max(NOMINAL.height, NOMINAL.plotHeight * plots);
    const zoom = Math.max(1, Math.min(this.width / NOMINAL.width, this.height / leastHeight));
    this.root.style.setProperty("--pk-zoom", String(zoom));
    const [width, height] = [this.width, this.height].map((side) => Math.floor(side / zoom));
    return { width, height, zoom, fills: true };
  }
}
