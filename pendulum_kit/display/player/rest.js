// The kernel's slower jobs wait until the reader's hands are still, so that no move queues behind
// them: judging how long the run can be trusted, and copying it into the notebook's saved output.

/** @import {Scene} from "./types.js" */

const JUDGE_AFTER_MS = 400;
const SAVE_AFTER_MS = 1000;
const MOST_EXTRA_SECONDS = 2;

export class RestWatch {
  /** @type {number[]} */
  timers = [];
  /** Whether a slider or a handle is being held. */
  holding = false;
  /** @type {KeyboardEvent | undefined} A Ctrl+S that came before the saved output was ready. */
  earlySave = undefined;

  /**
   * @param {any} model
   * @param {() => boolean} kernelLost
   * @param {AbortSignal} signal Ends the watch.
   */
  constructor(model, kernelLost, signal) {
    this.model = model;
    this.kernelLost = kernelLost;
    const listen = (type, listener) =>
      window.addEventListener(type, listener, { capture: true, signal });
    listen("pointerdown", ({ target }) => {
      this.holding = Boolean(target.closest?.(".pk-sliders, .pk-explorer canvas"));
      if (this.holding) this.cancel();
    });
    for (const type of ["pointerup", "pointercancel"]) {
      listen(type, () => {
        if (!this.holding) return;
        this.holding = false;
        this.restart();
      });
    }
    listen("keydown", (event) => this.onKey(event));
    const saveAgain = () => this.saveAgain();
    model.on("change:saved_revision", saveAgain);
    signal.addEventListener("abort", () => {
      this.cancel();
      model.off("change:saved_revision", saveAgain);
    });
  }

  /** @returns {boolean} */
  get saved() {
    return this.model.get("saved_revision") === this.scene.revision;
  }

  /** @param {Scene} scene The run that has just come. */
  expect(scene) {
    this.scene = scene;
    if (this.earlySave) this.ask("save");
    else this.restart();
  }

  /** @param {"judge" | "save"} job */
  ask(job) {
    if (!this.saved && !this.kernelLost()) this.model.send({ [job]: this.scene.revision });
  }

  cancel() {
    this.timers.splice(0).forEach((timer) => clearTimeout(timer));
  }

  restart() {
    this.cancel();
    if (this.holding || this.saved) return;
    // Judging takes about as long as solving did, so a slow run must be left alone for longer.
    const longer = 1000 * Math.min(this.scene.solveSeconds, MOST_EXTRA_SECONDS);
    const later = (job, wait) => this.timers.push(setTimeout(() => this.ask(job), wait + longer));
    if (this.scene.trust) later("judge", JUDGE_AFTER_MS);
    later("save", SAVE_AFTER_MS);
  }

  /** @param {KeyboardEvent} event */
  onKey(event) {
    if (this.saved) return;
    if ((event.ctrlKey || event.metaKey) && event.key === "s") {
      this.earlySave = event;
      this.ask("save");
    } else if (event.target.closest?.(".pk-sliders")) {
      this.restart();
    }
  }

  /** Repeats an early Ctrl+S, which stored the run before this one. */
  saveAgain() {
    const event = this.earlySave;
    this.earlySave = undefined;
    event?.target.dispatchEvent(new KeyboardEvent("keydown", event));
  }
}
