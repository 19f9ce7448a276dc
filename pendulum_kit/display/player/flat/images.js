// The pictures of image marks, each decoded once.

/** @import {Mark} from "../types.js" */

/** @type {WeakMap<object, HTMLCanvasElement>} By asset. */
const imageCanvases = new WeakMap();

/**
 * @param {Mark} mark A heat map, which has its pixels, or a photograph, which has a JPEG file.
 * @param {() => void} [onDecoded] Called when a photograph, blank until then, is ready.
 * @returns {HTMLCanvasElement}
 */
export function imageOf({ image, columns, rows }, onDecoded) {
  if (!imageCanvases.has(image)) {
    const canvas = document.createElement("canvas");
    canvas.width = columns;
    canvas.height = rows;
    const context = canvas.getContext("2d");
    imageCanvases.set(image, canvas);
    if (image.rgba) {
      context.putImageData(new ImageData(new Uint8ClampedArray(image.rgba), columns), 0, 0);
    } else {
      createImageBitmap(new Blob([image.jpeg], { type: "image/jpeg" })).then((bitmap) => {
        context.drawImage(bitmap, 0, 0);
        bitmap.close();
        onDecoded?.();
      });
    }
  }
  return imageCanvases.get(image);
}
