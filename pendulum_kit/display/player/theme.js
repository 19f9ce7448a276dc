/** @import {Scene, Theme} from "./types.js" */

/**
 * The page's theme, as player.css has detected it. Outside the page it is the light one.
 * @param {HTMLElement} root
 * @param {Scene["palette"]} palette
 * @param {boolean} [onPaper] Paper is light, whatever the page is.
 * @returns {Theme}
 */
export function readTheme(root, palette, onPaper) {
  const style = getComputedStyle(root);
  const dark = !onPaper && style.getPropertyValue("--pk-theme").trim() === "pk-dark";
  const family = style.fontFamily || "sans-serif";
  /** @param {string} name */
  const color = (name) => palette[name]?.[Number(dark)] ?? name;
  return {
    dark,
    background: dark ? "#111111" : "#ffffff",
    ink: color("ink"),
    muted: dark ? "#aab0b6" : "#5f6368",
    grid: dark ? "#2b2d30" : "#e9ebee",
    color,
    font: (pixels) => `${pixels}px ${family}`,
  };
}
