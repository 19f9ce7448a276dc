// The live player: anywidget's entry point, which ties a Player to the kernel.

import { element } from "./controls.js";
import { host } from "./host.js";
import { Link } from "./link.js";
import { Player } from "./player.js";
import { SliderKeys } from "./sliders.js";

/** @import {Drag} from "./types.js" */

const DRAG_PATIENCE_MS = 2000;
const KERNEL_CHECK_MS = 300;
const KERNEL_LOST =
  "The kernel has restarted or stopped, so these sliders no longer work. Run this cell again, " +
  "and those above it first: Run ▸ Run All Cells";

/**
 * @param {Link} link
 * @param {{model: any, el: HTMLElement}} view
 * @returns {() => void} What to do when the view is removed.
 */
function renderWidget(link, { model, el }) {
  /** @type {Drag | undefined} Only the latest position waits while the kernel is solving. */
  let waiting;
  let askedAt = -Infinity;
  const sendDrag = (drag = waiting) => {
    waiting = drag;
    if (!drag || performance.now() - askedAt < DRAG_PATIENCE_MS) return;
    link.send({ drag });
    [waiting, askedAt] = [undefined, performance.now()];
  };
  const hasSliders = model.get("slider_ids").length > 0;
  const player = new Player(link, hasSliders ? sendDrag : undefined);
  const showStatus = () => {
    player.setStatus(false, link.lost && hasSliders ? KERNEL_LOST : model.get("error"));
    askedAt = -Infinity;
    sendDrag();
  };
  model.on("change:answers", showStatus);
  model.on("msg:custom", () => player.setStatus(true, model.get("error")));

  const watching = new AbortController();
  const listen = (target, types, listener) => {
    const options = { capture: true, signal: watching.signal };
    for (const type of types) target.addEventListener(type, listener, options);
  };
  const sliders = () => el.closest(".pk-explorer")?.querySelector(".pk-sliders");
  listen(link, ["scene"], () => player.setScene(link.scene));
  listen(link, ["trust"], () => player.showTrust());
  listen(link, ["pinned"], () => player.setPinned(link.pinned));
  listen(link, ["lost"], showStatus);
  // A menu can swallow the end of a press, which a move with no button down then shows.
  const inputs = ["pointerdown", "pointermove", "pointerup", "pointercancel", "keydown"];
  listen(window, inputs, (event) => {
    const inside = (part) => part?.contains(event.target);
    const pressed = event.type === "pointerdown" && inside(el.closest(".pk-explorer"));
    const held = Boolean(event.buttons && (pressed || link.holding));
    const moving = (event.key || held) && inside(sliders());
    if (moving) player.expectScene();
    if (!moving && held === link.holding) return;
    link.holding = held;
    link.awaitRest();
  });
  new SliderKeys(model, el, (remark) => player.say(remark), watching.signal);
  const kernelCheck = setInterval(() => {
    link.checkKernel();
    sliders()?.toggleAttribute("inert", link.lost);
  }, KERNEL_CHECK_MS);

  player.pinned = link.pinned;
  player.setScene(link.scene);
  showStatus();
  const savedCopy = host.withFrame(`.${link.copyName}`);
  el.append(element("style", {}, `${savedCopy} { display: none !important }`), player.root);
  host.reveal(el);
  return () => {
    watching.abort();
    clearInterval(kernelCheck);
    player.dispose();
  };
}

export default () => {
  let link;
  const initialize = ({ model }) => {
    link = new Link(model);
    return () => link.closing.abort();
  };
  return { initialize, render: (view) => renderWidget(link, view) };
};
