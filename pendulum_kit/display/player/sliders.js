// The keyboard on ipywidgets' sliders. Left alone, a box puts typing in the middle of the old
// number and ignores what it cannot read, and an arrow key moves a stepless slider by a tenth,
// and any slider by at least 1e-7.

import { nudged, readTyped } from "./typed.js";

/** @import {Scale} from "./typed.js" */

const DIRECTIONS = { ArrowRight: 1, ArrowUp: 1, ArrowLeft: -1, ArrowDown: -1 };
const SLIDER_HANDLE = ".noUi-handle, .ui-slider-handle"; // In ipywidgets 8 and 7.

/**
 * @param {any} slider A slider's model.
 * @returns {Scale}
 */
function scaleOf(slider) {
  const log = slider.get("_model_name") === "FloatLogSliderModel";
  const shown = (end) => (log ? Number((slider.get("base") ** end).toPrecision(12)) : end);
  const [min, max] = [shown(slider.get("min")), shown(slider.get("max"))];
  const step = log ? null : slider.get("step");
  return { label: slider.get("description"), value: slider.get("value"), min, max, step, log };
}

export class SliderKeys {
  /** @type {any[]} The model of each control in the panel. */
  models = [];
  /** Whether the box that has the focus has been typed in. */
  edited = false;

  /**
   * @param {any} model The player's.
   * @param {HTMLElement} el Its place in the page.
   * @param {(remark: string) => void} say
   * @param {AbortSignal} signal Stops the listening.
   */
  constructor(model, el, say, signal) {
    this.say = say;
    const models = model.get("slider_ids").map((id) => model.widget_manager.get_model(id));
    Promise.all(models).then((all) => (this.models = all));
    const listen = (type, listener) => {
      const onEvent = (event) => {
        const row = event.target.closest?.(".pk-sliders > .widget-slider");
        if (!row?.closest(".pk-explorer").contains(el)) return;
        const slider = this.models[[...row.parentElement.children].indexOf(row)];
        if (typeof slider?.get("value") !== "number") return;
        const box = row.querySelector(".widget-readout");
        listener(event, { slider, box, handle: row.querySelector(SLIDER_HANDLE) });
      };
      document.addEventListener(type, onEvent, { capture: true, signal });
    };
    listen("mousedown", (event, { box }) => {
      if (event.target !== box || box.matches(":focus")) return;
      event.preventDefault(); // The click would put a caret in place of the selection.
      box.focus();
    });
    listen("focusin", ({ target }, { box }) => {
      this.edited = false;
      if (target === box) getSelection().selectAllChildren(box);
    });
    listen("input", () => (this.edited = true));
    listen("blur", (event, { slider, box }) => {
      if (event.target !== box) return;
      event.stopPropagation(); // Or ipywidgets may take the rounded text for a new value.
      this.commit(slider, box);
    });
    listen("keydown", (event, parts) => {
      if (event.target === parts.box) this.onBoxKey(event, parts);
      else this.onHandleKey(event, parts);
    });
  }

  /**
   * Takes what has been typed, if anything has.
   * @param {any} slider
   * @param {HTMLElement} box
   */
  commit(slider, box) {
    const { value, remark } = readTyped(this.edited ? box.textContent : "", scaleOf(slider));
    if (this.edited) this.say(remark);
    this.edited = false;
    slider.set("value", value);
    slider.save_changes();
    box.textContent = slider.readout_formatter(slider.get("value"));
  }

  /**
   * @param {KeyboardEvent} event
   * @param {{handle: HTMLElement}} parts
   */
  onBoxKey(event, { handle }) {
    if (!["Enter", "Escape"].includes(event.key) || event.isComposing) return;
    event.preventDefault();
    event.stopPropagation();
    // Shift+Enter after typing means "take this number", and not "run the cell".
    const forJupyter = !this.edited && (event.shiftKey || event.ctrlKey || event.metaKey);
    if (event.key === "Escape") this.edited = false;
    handle.focus();
    if (forJupyter) handle.dispatchEvent(new KeyboardEvent("keydown", event));
  }

  /**
   * @param {KeyboardEvent} event
   * @param {{slider: any, box: HTMLElement}} parts
   */
  onHandleKey(event, { slider, box }) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (/^[\d.,−-]$/.test(event.key)) {
      event.stopPropagation(); // To Jupyter, a digit turns the cell into a heading.
      box.focus();
    } else if (Object.hasOwn(DIRECTIONS, event.key)) {
      event.preventDefault();
      event.stopPropagation();
      slider.set("value", nudged(scaleOf(slider), DIRECTIONS[event.key]));
      slider.save_changes();
    }
  }
}
