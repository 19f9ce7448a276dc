// Any player among the outputs of a cell in JupyterLab.

import { host } from "../host.js";

/** How long a live player gets to appear and hide its saved copy. */
const LIVE_PLAYER_MS = 1500;
/** How long an output may go on growing, while its formulas are typeset and its sliders built. */
const SETTLE_MS = 3000;
const REVEAL_MARGIN = 6;

host.withFrame = (selector) => `${selector}, .jp-OutputArea-child:has(> * > ${selector})`;

host.whenNeeded = (output, mount) => {
  const standsIn = [...output.classList].some((name) => name.startsWith("pk-saved-"));
  if (!standsIn || !document.querySelector(".jp-NotebookPanel")) return mount();
  output.hidden = true;
  const wake = new IntersectionObserver((entries) => {
    if (!entries.at(-1).isIntersecting) return;
    wake.disconnect();
    mount();
    output.closest(".jp-OutputArea-child")?.classList.add("pk-alone");
  });
  setTimeout(() => {
    output.hidden = false;
    wake.observe(output);
  }, LIVE_PLAYER_MS);
};

// After Shift+Enter, JupyterLab holds the next cell still, so a tall output grows off the top of
// the window, and its verdict or its sliders go first. This scrolls them back into view.
host.reveal = (node) => {
  const done = new AbortController();
  const resizes = new ResizeObserver(() => {
    const outputs = node.closest(".jp-OutputArea");
    if (outputs) resizes.observe(outputs);
    requestAnimationFrame(() => done.signal.aborted || scrollToOutput(node));
  });
  resizes.observe(node);
  done.signal.addEventListener("abort", () => resizes.disconnect());
  // Whatever the reader does next, the scrolling is theirs.
  for (const type of ["keydown", "pointerdown", "wheel"]) {
    window.addEventListener(type, () => done.abort(), { capture: true, signal: done.signal });
  }
  setTimeout(() => done.abort(), SETTLE_MS);
};

/** @param {HTMLElement} node */
function scrollToOutput(node) {
  const cell = node.closest(".jp-Cell");
  const scroller = node.closest(".jp-WindowedPanel-outer");
  const justRun = cell?.matches(".jp-mod-active, :has(+ .jp-mod-active)");
  if (!scroller || !justRun || !node.contains(cell.querySelector(".pk-player"))) return;

  const output = node.closest(".jp-OutputArea-child");
  const verdict = output.previousElementSibling?.querySelector(".pk-feedback");
  const { top } = (verdict ?? output).getBoundingClientRect();
  const { bottom } = output.getBoundingClientRect();
  const frame = scroller.getBoundingClientRect();
  const scrolledAway = bottom < frame.top - frame.height || top > frame.bottom + frame.height;
  if (scrolledAway) return;
  // As little as shows the whole, and the top if the whole does not fit.
  const toShowBottom = Math.max(0, bottom + REVEAL_MARGIN - frame.bottom);
  scroller.scrollTop += Math.min(toShowBottom, top - REVEAL_MARGIN - frame.top);
}
