// The player of a saved output, which has its data with it and needs no kernel.

import { host } from "./host.js";
import { Player } from "./player.js";
import { loadRun } from "./unpack.js";

/** @param {HTMLElement} output As display/saved.py writes it. A player replaces its still. */
export function mountSaved(output) {
  // The classic notebook runs a script away from its output. The still picture then stays.
  if (!output.matches(".pk-saved")) return;
  host.whenNeeded(output, () => {
    const { run, pinned } = JSON.parse(output.dataset.runs);
    const player = new Player();
    player.show({ scene: loadRun(run), pinned: loadRun(pinned) });
    output.querySelector(".pk-still").replaceWith(player.root);
  });
}
