// The live player: anywidget's entry point, which ties a Player to the kernel.

import { element } from "./controls.js";
import { Player } from "./player.js";
import { RestWatch } from "./rest.js";
import { reveal } from "./reveal.js";
import { unpack } from "./unpack.js";

/** @import {Drag} from "./types.js" */

const DRAG_PATIENCE_MS = 2000;

/**
 * @param {{model: any, el: HTMLElement}} view
 * @returns {() => void} What to do when the view is removed.
 */
function renderWidget({ model, el }) {
  /** @type {Drag | undefined} Only the latest position waits while the kernel is solving. */
  let waiting;
  let askedAt = -Infinity;
  const sendDrag = () => {
    if (!waiting || performance.now() - askedAt < DRAG_PATIENCE_MS) return;
    model.send({ drag: waiting });
    [waiting, askedAt] = [undefined, performance.now()];
  };
  const player = new Player({
    reset: () => model.send({ reset: true }),
    drag: (drag) => {
      waiting = drag;
      sendDrag();
    },
  });

  const watching = new AbortController();
  const rest = new RestWatch(model, watching.signal);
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
    player.setStatus(false, model.get("error"));
    askedAt = -Infinity;
    sendDrag();
  };
  const listeners = Object.entries({
    "change:scene": showScene,
    "change:verdict": showVerdict,
    "change:answers": showStatus,
    "msg:custom": () => player.setStatus(true, model.get("error")),
  });
  for (const [event, listener] of listeners) model.on(event, listener);
  showScene();
  showStatus();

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
    player.dispose();
  };
}

export default { render: renderWidget };
