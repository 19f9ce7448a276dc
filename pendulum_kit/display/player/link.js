// The page's end of one `explore`: the run that the kernel sent last, whether or not it is in view.

import { imageOf } from "./flat/images.js";
import { host } from "./host.js";
import { loadRun, toText, unpack } from "./unpack.js";

/** @import {Drag, Scene, StoredRun} from "./types.js" */

const JUDGE_AFTER_MS = 600;
const MOST_EXTRA_SECONDS = 2;
/** A save updates the saved copy first. This delay is for servers that save without telling us. */
const COPY_AFTER_MS = 8000;
const DRAG_PATIENCE_MS = 2000;
const KERNEL_LOST =
  "The kernel has restarted or stopped, so these sliders no longer work. Run this cell again, " +
  "and those above it first: Run ▸ Run All Cells";

/** Dispatches "change" when its `scene`, that scene's trust, `pinned`, `error` or `busy` does. */
export class Link extends EventTarget {
  /** @type {Scene} */
  scene;
  assets = {};
  /** The widget's values when they were last read. */
  seen = {};
  /** Whether the kernel has lost this player. Only some hosts let us know. */
  lost = false;
  /** Whether a slider or a handle is being held. */
  holding = false;
  closing = new AbortController();

  /** @param {any} model The widget of display/live.py. */
  constructor(model) {
    super();
    this.model = model;
    this.hasSliders = model.get("slider_ids").length > 0;
    /** The class of the saved copy that follows the live player. */
    this.copyName = `pk-saved-${model.get("comm_id")}`;
    this.notebook = host.notebookOf(this);
    for (const name of ["answers", "verdict", "pinned"]) {
      model.on(`change:${name}`, () => this.update());
    }
    model.on("msg:custom", ({ solving }) => this.update(solving > model.get("answers")));
    this.update();
    this.closing.signal.addEventListener("abort", () => clearTimeout(this.restTimer));
  }

  /** @returns {boolean} Whether the kernel has yet to say how long this run can be trusted. */
  get unjudged() {
    const answered = this.model.get("verdict").revision === this.scene.revision;
    return this.scene.trust?.known === false && !answered && !this.lost;
  }

  /** @returns {StoredRun} */
  get stored() {
    const { scene, assets } = this.seen;
    return { scene: toText(scene), assets: toText(assets), trust: this.scene.trust };
  }

  /** Reads whatever has changed in the widget. `busy` says that a slow solve has begun. */
  update(busy = this.busy) {
    const { model, seen } = this;
    const changed = (name) => seen[name] !== (seen[name] = model.get(name));
    if (changed("assets")) {
      // A mesh or picture that we hold already is kept, with all that was computed from it.
      const entries = Object.entries(unpack(seen.assets));
      this.assets = Object.fromEntries(entries.map(([key, own]) => [key, this.assets[key] ?? own]));
    }
    if (changed("scene")) this.scene = unpack(seen.scene, this.assets);
    if (changed("pinned")) this.pinned = loadRun(seen.pinned);
    const { revision, trust } = model.get("verdict");
    if (revision === this.scene.revision) this.scene.trust = trust;
    const answered = changed("answers");
    if (answered) this.drag(this.waiting, true);
    this.busy = busy && !answered && !this.lost;
    this.error = this.lost && this.hasSliders ? KERNEL_LOST : model.get("error");
    const announce = () => this.dispatchEvent(new Event("change"));
    // The old photograph stays until the new one is decoded, or a drag would make it blink.
    if (this.scene.yDown) imageOf(this.scene.marks[0]).decoded.then(announce);
    else announce();
    this.awaitRest();
  }

  /** @type {(drag?: Drag, answered?: boolean) => void} Only the latest waits during a solve. */
  drag(drag, answered) {
    if (answered) this.askedAt = -Infinity;
    const solving = performance.now() - this.askedAt < DRAG_PATIENCE_MS;
    this.waiting = solving ? drag : undefined;
    if (solving || !drag) return;
    this.askedAt = performance.now();
    this.send({ drag });
  }

  /** @param {boolean} pinned Whether to pin the present run, or none. */
  pin(pinned) {
    this.model.set("pinned", pinned ? { ...this.stored, trust: null } : null);
    if (!this.lost) this.model.save_changes();
  }

  checkKernel() {
    if (!this.notebook || this.notebook.kernelLost() === this.lost) return;
    this.lost = !this.lost;
    this.update();
  }

  /** @param {object} request See `_on_request` in live.py and explore.py. */
  send(request) {
    this.checkKernel();
    if (!this.lost) this.model.send(request);
  }

  /** Slower jobs wait until the reader's hands are still, so that no move queues behind them. */
  awaitRest() {
    clearTimeout(this.restTimer);
    if (this.holding) return;
    // Judging takes about as long as solving did, so a slow run must be left alone for longer.
    const longer = 1000 * Math.min(this.scene.solveSeconds ?? 0, MOST_EXTRA_SECONDS);
    const atRest = () => {
      const { revision } = this.scene;
      if (this.unjudged) this.send({ judge: revision });
      if (this.notebook) {
        this.notebook.keep();
        this.restTimer = setTimeout(() => this.notebook.updateCopy(), COPY_AFTER_MS);
      } else if (!this.unjudged) this.send({ save: revision });
    };
    this.restTimer = setTimeout(atRest, JUDGE_AFTER_MS + longer);
  }

  /** @returns {Promise<void>} Settles once the present run's trust is known, or never will be. */
  async judged() {
    while (this.unjudged) {
      await new Promise((resolve) => {
        this.addEventListener("change", resolve, { once: true });
        this.send({ judge: this.scene.revision });
      });
    }
  }
}
