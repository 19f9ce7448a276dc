// What a reader can take away: a picture, a video and the numbers.

import { withUnit } from "./numbers.js";

/** @import {Scene, Track} from "./types.js" */

/**
 * @param {Blob} blob
 * @param {string} name
 */
function download(blob, name) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(blob);
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** @param {HTMLCanvasElement} canvas */
export function savePicture(canvas) {
  canvas.toBlob((blob) => download(blob, "motion.png"));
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
 * @param {string} text
 * @returns {string} A CSV field that no spreadsheet takes for a formula.
 */
function csvText(text) {
  return `"${text.replace(/^(?=\s*[=+\-@])/, "'").replaceAll('"', '""')}"`;
}

/**
 * Saves the time, the named points, each shape's r, the readouts and every curve, one column each.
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
  const field = (track, row) => {
    const value = track[row] ?? (row < scene.t.length && typeof track === "number" ? track : NaN);
    return Number.isFinite(value) ? Number(value.toPrecision(track === scene.t ? 15 : 7)) : "";
  };
  const length = Math.max(...columns.map(([, track]) => track.length ?? 1));
  const rows = Array.from({ length }, (_, row) => columns.map(([, track]) => field(track, row)));
  const lines = [columns.map(([name]) => csvText(name)), ...rows].map((row) => `${row.join()}\r\n`);
  // The byte-order mark is what makes Excel read θ as θ.
  download(new Blob(["\ufeff", ...lines], { type: "text/csv" }), "motion.csv");
}
