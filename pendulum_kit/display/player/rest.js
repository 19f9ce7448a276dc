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
  /** Whether a Ctrl+S came before the saved output was ready. */
  earlySave = false;
  /** Whether JupyterLab is writing the file. */
  writing = false;

  /**
   * @param {any} model
   * @param {() => boolean} kernelLost
   * @param {AbortSignal} signal Ends the watch.
   */
  constructor(model, kernelLost, signal) {
    this.model = model;
    this.kernelLost = kernelLost;
    /** JupyterLab's hold on the notebook's file. Other hosts have none. */
    this.context = model.widget_manager.context;
    const onSaveState = (_, state) => {
      this.writing = state === "started";
      setTimeout(() => this.saveAgain());
    };
    this.context?.saveState?.connect(onSaveState);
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
    const listeners = Object.entries({
      "change:saved_revision": () => this.onSaved(),
      "msg:custom": ({ copy }) => copy && this.onCopy(copy),
    });
    for (const [event, listener] of listeners) model.on(event, listener);
    signal.addEventListener("abort", () => {
      this.cancel();
      this.context?.saveState?.disconnect(onSaveState);
      for (const [event, listener] of listeners) model.off(event, listener);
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
      this.earlySave = Boolean(this.context?.save);
      this.ask("save");
    } else if (event.target.closest?.(".pk-sliders")) {
      this.restart();
    }
  }

  /**
   * @returns {{outputs: any, index: number} | undefined} Where JupyterLab keeps the saved copy, if
   * it is out of date: once its page has been reloaded, it forgets which output an update is for.
   */
  staleCopy() {
    const { model } = this;
    const name = model.get("saved_name");
    for (const { outputs } of this.context?.model?.cells ?? []) {
      for (let index = 0; index < (outputs?.length ?? 0); index++) {
        const tag = String(outputs.get(index).data["text/html"]).slice(0, 200);
        const isCurrent = tag.includes(`${name} pk-run-${model.get("saved_revision")} `);
        if (tag.includes(name)) return isCurrent ? undefined : { outputs, index };
      }
    }
    return undefined;
  }

  onSaved() {
    if (this.staleCopy()) this.model.send({ copy: this.model.get("saved_revision") });
    else this.saveAgain();
  }

  /** @param {Record<string, string>} data The saved copy, by MIME type. */
  onCopy(data) {
    const place = this.staleCopy();
    place?.outputs.set(place.index, { output_type: "display_data", data, metadata: {} });
    this.saveAgain();
  }

  /** Repeats an early Ctrl+S, which stored the run before this one, once that has been written. */
  saveAgain() {
    if (!this.earlySave || this.writing || !this.saved || this.staleCopy()) return;
    this.earlySave = false;
    this.context.save();
  }
}
