// What a reader can take away: a picture, a video and the numbers.

import { Board } from "./board.js";
import { element } from "./controls.js";
import { withUnit } from "./numbers.js";
import { readTheme } from "./theme.js";

/** @import {Scene, Theme, Track} from "./types.js" */

/**
 * @param {Blob} blob
 * @param {string} name
 */
function download(blob, name) {
  const link = element("a", { href: URL.createObjectURL(blob), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/**
 * @param {Scene} scene
 * @returns {string[]}
 */
function settingsOf({ settings = [] }) {
  return settings.map(({ label, text }) => `${label} = ${text}`);
}

/** @type {(scene: Scene, pinned?: Scene) => string} The first frame, as the URL of a PNG. */
export function stillOf(scene, pinned) {
  const board = new Board(() => {});
  board.setScene(scene, pinned);
  const theme = readTheme(board.canvas, scene.palette);
  board.draw({ width: 840, height: 340, zoom: 1 }, scene.t[0], theme);
  return board.canvas.toDataURL();
}

/**
 * Saves the frame on show, above the settings of the sliders and those of any pinned run.
 * @param {Board} board
 * @param {Scene | undefined} pinned
 * @param {Theme} theme
 */
export function savePicture({ canvas, ratio, scene }, pinned, theme) {
  const settings = settingsOf(scene);
  const changed = pinned ? settingsOf(pinned).filter((each) => !settings.includes(each)) : [];
  const phrases = [...settings, ...changed.map((each) => `pinned: ${each}`)];
  const picture = document.createElement("canvas");
  const context = picture.getContext("2d");
  const [font, margin, lineHeight] = [theme.font(13 * ratio), 8 * ratio, 18 * ratio];
  context.font = font;
  // A table, with as many columns as the longest phrase allows.
  const pitch = 3 * margin + Math.max(0, ...phrases.map((each) => context.measureText(each).width));
  const columns = Math.max(1, Math.floor(canvas.width / pitch));
  const rows = Math.ceil(phrases.length / columns);
  picture.width = canvas.width;
  picture.height = canvas.height + (rows && margin + rows * lineHeight);
  context.fillStyle = theme.background;
  context.fillRect(0, 0, picture.width, picture.height);
  context.drawImage(canvas, 0, 0);
  Object.assign(context, { font, fillStyle: theme.ink });
  phrases.forEach((phrase, index) => {
    const [column, row] = [index % columns, Math.floor(index / columns)];
    context.fillText(phrase, margin + column * pitch, canvas.height + (row + 1) * lineHeight);
  });
  picture.toBlob((blob) => download(blob, "motion.png"));
}

/**
 * Starts to record a canvas.
 * @param {HTMLCanvasElement} canvas
 * @returns {MediaRecorder} Stopping it saves the video.
 */
export function recordVideo(canvas) {
  const types = ["video/mp4;codecs=avc1", "video/webm;codecs=vp8", "video/webm", "video/mp4"];
  const mimeType = types.find((type) => MediaRecorder.isTypeSupported(type));
  const stream = canvas.captureStream(30);
  const recorder = new MediaRecorder(stream, { mimeType, videoBitsPerSecond: 4e6 });
  recorder.ondataavailable = ({ data }) => {
    stream.getTracks().forEach((track) => track.stop());
    download(data, mimeType.includes("mp4") ? "motion.mp4" : "motion.webm");
  };
  recorder.start();
  return recorder;
}

/**
 * Saves the time, the named points, each shape's r, the readouts, every curve, whether each row
 * can be trusted and last the sliders' settings, one column each.
 * @param {Scene} scene
 */
export function saveData(scene) {
  /** @type {[string, Track | Float64Array][]} */
  const columns = [["t (s)", scene.t]];
  for (const { name, at } of scene.marks.filter((mark) => mark.name)) {
    const unit = scene.yDown ? "pixels" : "m";
    columns.push([`${name} x (${unit})`, at[0]], [`${name} y (${unit})`, at[1]]);
  }
  for (const plot of scene.plots) {
    for (const { label, x, y, errors } of plot.marks.filter(({ kind }) => kind === "markers")) {
      const name = `${plot.title}: ${label || "markers"}`;
      const across = plot.timed ? "t (s)" : plot.xLabel || "x";
      columns.push([`${name}, ${across}`, x], [withUnit(name, plot.unit), y]);
      const error = x.map((_, index) => errors[1][index] ?? errors[1]);
      if (errors[1]) columns.push([withUnit(`${name}, error`, plot.unit), error]);
    }
  }
  for (const { label, kind, position } of scene.shapes) {
    [..."xyz"].forEach((name, axis) => {
      const track = position.filter((_, index) => index % 3 === axis);
      columns.push([`${label || kind} ${name} (m)`, track.length > 1 ? track : track[0]]);
    });
  }
  for (const { name, unit, value } of scene.readouts) columns.push([withUnit(name, unit), value]);
  for (const { title, unit, timed, x, xLabel, series } of scene.plots) {
    if (!timed && series.length) columns.push([xLabel || "x", x]);
    for (const { name, y } of series) {
      columns.push([withUnit(name === title ? name : `${title}: ${name}`, unit), y]);
    }
  }
  // Columns, since a comment or a word among the numbers would stop most programs that read CSV.
  if (scene.trust) {
    const { known, until } = scene.trust;
    const limit = until === null ? "to the end" : `until t = ${until} s`;
    const trusted = scene.t.map((time) => (known ? time <= (until ?? Infinity) : NaN));
    columns.push([`trusted ${known ? limit : "(not known)"} (1 = yes; 0 = no)`, trusted]);
  }
  for (const { label, text, number } of scene.settings ?? []) {
    const name = number === null ? `${label} = ${text}` : label;
    columns.push([`setting: ${name}`, number ?? 1]);
  }
  const field = (track, row) => {
    const value = track[row] ?? (row < scene.t.length && typeof track === "number" ? track : NaN);
    return Number.isFinite(value) ? Number(value.toPrecision(track === scene.t ? 15 : 7)) : "";
  };
  const length = Math.max(...columns.map(([, track]) => track.length ?? 1));
  const rows = Array.from({ length }, (_, row) => columns.map(([, track]) => field(track, row)));
  // An apostrophe keeps a spreadsheet from taking a name for a formula.
  const heading = ([name]) => `"${name.replace(/^(?=\s*[=+\-@])/, "'").replaceAll('"', '""')}"`;
  const lines = [columns.map(heading), ...rows].map((row) => `${row.join()}\r\n`);
  // The byte-order mark is what makes Excel read θ as θ.
  download(new Blob(["\ufeff", ...lines], { type: "text/csv" }), "motion.csv");
}
