// The player of a saved output, which has its data with it and needs no kernel.

import { Player } from "./player.js";
import { reveal } from "./jupyterlab/reveal.js";
import { unpack } from "./unpack.js";

/** How long a live player gets to appear and hide its saved copy. */
const LIVE_PLAYER_MS = 1500;

/**
 * Replaces the still picture in an output by a player.
 * @param {HTMLElement} output
 * @param {string} scene A packet in base64.
 * @param {string} assets Another.
 */
export function mountSaved(output, scene, assets) {
  // The classic notebook runs a script away from its output. The still picture then stays.
  if (!output.matches(".pk-saved")) return;
  const bytes = (text) => Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
  const mount = () => {
    const player = new Player();
    player.setScene(unpack(bytes(scene), unpack(bytes(assets))));
    output.querySelector(".pk-still").replaceWith(player.root);
  };
  const standsIn = [...output.classList].some((name) => name.startsWith("pk-saved-"));
  if (!standsIn || !document.querySelector(".jp-NotebookPanel")) {
    mount();
    reveal(output);
    return;
  }
  output.hidden = true;
  const wake = new IntersectionObserver((entries) => {
    if (!entries.at(-1).isIntersecting) return;
    wake.disconnect();
    mount();
    output.classList.add("pk-alone");
  });
  setTimeout(() => {
    output.hidden = false;
    wake.observe(output);
  }, LIVE_PLAYER_MS);
}
