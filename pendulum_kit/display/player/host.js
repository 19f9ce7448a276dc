// What the player would like from the page around it. The modules in jupyterlab/ replace these
// defaults, which need nothing and serve everywhere else: VS Code, Colab, an export, the book.

/** @import {Link} from "./link.js" */

/**
 * @typedef {object} Notebook The open file that holds a live player.
 * @property {() => boolean} kernelLost
 * @property {() => void} keep Stores the reader's settings and pinned run.
 * @property {() => void} updateCopy Stores the present run, with a still picture.
 */

export const host = {
  /** @type {(output: HTMLElement) => void} Scrolls a new player into view. */
  reveal: () => {},
  /** @type {(selector: string) => string} What to hide, so that a saved copy takes no room. */
  withFrame: (selector) => selector,
  /** @type {(output: HTMLElement, mount: () => void) => void} Starts a saved copy's player. */
  whenNeeded: (output, mount) => mount(),
  /** @type {(link: Link) => Notebook | undefined} */
  notebookOf: () => undefined,
};
