// The pictures of image marks, each decoded once.

import { element } from "../controls.js";

/** @import {Mark} from "../types.js" */

/** @type {WeakMap<object, HTMLCanvasElement>} By asset. */
const imageCanvases = new WeakMap();

/**
 * @param {Mark} mark A heat map, which has its pixels, or a photograph, which has a JPEG file.
 * @returns {HTMLCanvasElement & {decoded?: Promise<void>}} A photograph is blank until `decoded`.
 */
export function imageOf({ image, columns, rows }) {
  if (!imageCanvases.has(image)) {
    const canvas = element("canvas", { width: columns, height: rows });
    const context = canvas.getContext("2d");
    imageCanvases.set(image, canvas);
    if (image.rgba) {
      context.putImageData(new ImageData(new Uint8ClampedArray(image.rgba), columns), 0, 0);
    } else {
      const decoding = createImageBitmap(new Blob([image.jpeg], { type: "image/jpeg" }));
      canvas.decoded = decoding.then((bitmap) => context.drawImage(bitmap, 0, 0));
    }
  }
  return imageCanvases.get(image);
}
