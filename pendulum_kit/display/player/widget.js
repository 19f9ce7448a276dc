// The live player: anywidget's entry point, which ties a Player to the kernel.

import { element } from "./controls.js";
import { host } from "./host.js";
import { Link } from "./link.js";
import { Player } from "./player.js";
import { SliderKeys } from "./sliders.js";

const KERNEL_CHECK_MS = 300;

/**
 * @param {Link} link
 * @param {{model: any, el: HTMLElement}} view
 * @returns {() => void} What to do when the view is removed.
 */
function renderWidget(link, { model, el }) {
  const watching = new AbortController();
  const { signal } = watching;
  const player = new Player(link, signal);
  link.addEventListener("change", () => player.show(link), { signal });
  const sliders = () => el.closest(".pk-explorer")?.querySelector(".pk-sliders");
  // A menu can swallow the end of a press, which a move with no button down then shows.
  const onInput = (event) => {
    const inside = (part) => part?.contains(event.target);
    const pressed = event.type === "pointerdown" && inside(el.closest(".pk-explorer"));
    const held = Boolean(event.buttons && (pressed || link.holding));
    const moving = (event.key || held) && inside(sliders());
    if (moving) player.expectScene();
    if (!moving && held === link.holding) return;
    link.holding = held;
    link.awaitRest();
  };
  for (const type of ["pointerdown", "pointermove", "pointerup", "pointercancel", "keydown"]) {
    window.addEventListener(type, onInput, { capture: true, signal });
  }
  new SliderKeys(model, el, (remark) => player.say(remark), signal);
  const kernelCheck = setInterval(() => {
    link.checkKernel();
    sliders()?.toggleAttribute("inert", link.lost);
  }, KERNEL_CHECK_MS);

  player.show(link);
  const savedCopy = host.withFrame(`.${link.copyName}`);
  el.append(element("style", {}, `${savedCopy} { display: none !important }`), player.root);
  host.reveal(el);
  return () => {
    watching.abort();
    clearInterval(kernelCheck);
  };
}

/** @returns {object} The two steps that anywidget takes for each widget. */
export function liveWidget() {
  let link;
  const initialize = ({ model }) => {
    link = new Link(model);
    return () => link.closing.abort();
  };
  return { initialize, render: (view) => renderWidget(link, view) };
}
