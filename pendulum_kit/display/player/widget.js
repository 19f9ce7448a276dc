// The live player: anywidget's entry point, which ties a Player to the kernel.

import { element } from "./controls.js";
import { Player } from "./player.js";
import { RestWatch } from "./rest.js";
import { reveal } from "./jupyterlab/reveal.js";
import { SliderKeys } from "./sliders.js";
import { unpack } from "./unpack.js";

/** @import {Drag} from "./types.js" */

const DRAG_PATIENCE_MS = 2000;
const KERNEL_CHECK_MS = 300;
const KERNEL_LOST =
  "The kernel has restarted or stopped, so these sliders no longer work. Run this cell again, " +
  "and those above it first: Run ▸ Run All Cells";

/**
 * JupyterLab tells a widget of a restart, but not of a shutdown or a lost connection.
 * @param {any} model
 * @returns {boolean} Whether Python has lost this player. Other hosts do not let us know.
 */
function kernelLost(model) {
  const { context, kernel } = model.widget_manager;
  if (!context?.sessionContext) return false;
  return !kernel?.hasComm(model.get("comm_id")) || kernel.connectionStatus === "disconnected";
}

/**
 * @param {{model: any, el: HTMLElement}} view
 * @returns {() => void} What to do when the view is removed.
 */
function renderWidget({ model, el }) {
  /** @type {Drag | undefined} Only the latest position waits while the kernel is solving. */
  let waiting;
  let askedAt = -Infinity;
  let lost = false;
  const sendDrag = () => {
    if (!waiting || lost || performance.now() - askedAt < DRAG_PATIENCE_MS) return;
    model.send({ drag: waiting });
    [waiting, askedAt] = [undefined, performance.now()];
  };
  const player = new Player({
    reset: () => lost || model.send({ reset: true }),
    drag: (drag) => {
      waiting = drag;
      sendDrag();
    },
  });

  const watching = new AbortController();
  const rest = new RestWatch(model, () => kernelLost(model), watching.signal);
  new SliderKeys(model, el, (remark) => player.say(remark), watching.signal);
  const showVerdict = () => {
    const { revision, trust } = model.get("verdict");
    if (revision === player.scene.revision) player.setTrust(trust);
  };

  let packet;
  let assets = {};
  const showScene = () => {
    if (model.get("assets") !== packet && model.get("assets").byteLength) {
      packet = model.get("assets");
      const entries = Object.entries(unpack(packet));
      assets = Object.fromEntries(entries.map(([key, asset]) => [key, assets[key] ?? asset]));
    }
    player.setScene(unpack(model.get("scene"), assets));
    showVerdict();
    rest.expect(player.scene);
  };
  const showStatus = () => {
    player.setStatus(false, lost ? KERNEL_LOST : model.get("error"));
    askedAt = -Infinity;
    sendDrag();
  };
  const listeners = Object.entries({
    "change:scene": showScene,
    "change:verdict": showVerdict,
    "change:answers": showStatus,
    "msg:custom": (message) => message === "busy" && player.setStatus(true, model.get("error")),
  });
  for (const [event, listener] of listeners) model.on(event, listener);
  showScene();
  showStatus();

  const kernelCheck = setInterval(() => {
    const sliders = el.closest(".pk-explorer")?.querySelector(".pk-sliders");
    if (!sliders || kernelLost(model) === lost) return;
    sliders.inert = lost = !lost;
    showStatus();
  }, KERNEL_CHECK_MS);

  const onInput = (event) => {
    const sliders = (event.key || event.buttons) && event.target.closest?.(".pk-sliders");
    if (sliders && sliders.parentElement.contains(el)) player.expectScene();
  };
  for (const type of ["keydown", "pointermove"]) {
    document.addEventListener(type, onInput, { capture: true, signal: watching.signal });
  }

  const saved = `.${CSS.escape(model.get("saved_name"))}`;
  const hideSaved = `${saved}, .jp-OutputArea-child:has(${saved}) { display: none !important }`;
  el.append(element("style", {}, hideSaved), player.root);
  reveal(el);
  return () => {
    for (const [event, listener] of listeners) model.off(event, listener);
    watching.abort();
    clearInterval(kernelCheck);
    player.dispose();
  };
}

export default { render: renderWidget };
