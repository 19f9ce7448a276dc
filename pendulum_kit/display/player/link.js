// The page's end of one `explore`: the run that the kernel sent last, whether or not it is in view.

import { imageOf } from "./flat/images.js";
import { host } from "./host.js";
import { loadRun, toText, unpack } from "./unpack.js";

/** @import {Scene, StoredRun} from "./types.js" */

const JUDGE_AFTER_MS = 600;
const MOST_EXTRA_SECONDS = 2;

/** Dispatches "scene", "trust", "pinned" and "lost" when those properties change. */
export class Link extends EventTarget {
  /** @type {Scene} */
  scene;
  /** @type {Scene | undefined} */
  pinned;
  assets = {};
  /** Whether the kernel has lost this player. Only some hosts let us know. */
  lost = false;
  /** Whether a slider or a handle is being held. */
  holding = false;
  closing = new AbortController();

  /** @param {any} model The widget of display/live.py. */
  constructor(model) {
    super();
    this.model = model;
    this.notebook = host.notebookOf(this);
    model.on("change:scene", () => this.onScene());
    model.on("change:verdict", () => this.onVerdict());
    model.on("change:pinned", () => this.onPinned());
    this.onScene();
    this.onPinned();
    this.closing.signal.addEventListener("abort", () => clearTimeout(this.restTimer));
  }

  /** @returns {boolean} Whether the kernel has yet to say how long this run can be trusted. */
  get unjudged() {
    const answered = this.model.get("verdict").revision === this.scene.revision;
    return this.scene.trust?.known === false && !answered && !this.lost;
  }

  /** @returns {string} The class of the saved copy that follows the live player. */
  get copyName() {
    return `pk-saved-${this.model.get("comm_id")}`;
  }

  /** @returns {StoredRun} */
  get stored() {
    const [scene, assets] = ["scene", "assets"].map((name) => toText(this.model.get(name)));
    return { scene, assets, trust: this.scene.trust };
  }

  onScene() {
    const packet = this.model.get("assets");
    if (packet !== this.assetPacket) {
      // A mesh or picture that we hold already is kept, with all that was computed from it.
      const entries = Object.entries(unpack((this.assetPacket = packet)));
      this.assets = Object.fromEntries(entries.map(([key, own]) => [key, this.assets[key] ?? own]));
    }
    this.scene = unpack(this.model.get("scene"), this.assets);
    const announce = () => this.dispatchEvent(new Event("scene"));
    // The old photograph stays until the new one is decoded, or a drag would make it blink.
    if (this.scene.yDown) imageOf(this.scene.marks[0]).decoded.then(announce);
    else announce();
    this.onVerdict();
  }

  onVerdict() {
    const { revision, trust } = this.model.get("verdict");
    if (revision === this.scene.revision) this.scene.trust = trust;
    this.dispatchEvent(new Event("trust"));
    this.awaitRest();
  }

  onPinned() {
    this.pinned = loadRun(this.model.get("pinned"));
    this.dispatchEvent(new Event("pinned"));
    this.awaitRest();
  }

  /** @param {boolean} pinned Whether to pin the present run, or none. */
  pin(pinned) {
    this.model.set("pinned", pinned ? { ...this.stored, trust: null } : null);
    if (!this.lost) this.model.save_changes();
  }

  checkKernel() {
    if (!this.notebook || this.notebook.kernelLost() === this.lost) return;
    this.lost = !this.lost;
    this.dispatchEvent(new Event("lost"));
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
      if (this.notebook) this.notebook.keep();
      else if (!this.unjudged) this.send({ save: revision });
    };
    this.restTimer = setTimeout(atRest, JUDGE_AFTER_MS + longer);
  }

  /** @returns {Promise<void>} Settles once the present run's trust is known, or never will be. */
  async judged() {
    while (this.unjudged) {
      this.send({ judge: this.scene.revision });
      await new Promise((resolve) => {
        for (const type of ["trust", "lost"]) this.addEventListener(type, resolve, { once: true });
        if (this.lost) resolve();
      });
    }
  }
}
