// The data that Python sends, and what the board asks of a view. Types only: nothing here runs.

/** @typedef {number | Float32Array} Track One value, or one for each of the scene's times. */
/** @typedef {[Track, Track]} Point */
/** @typedef {[number, number]} Range */
/** @typedef {{x: number, y: number, width: number, height: number}} Rect In CSS pixels. */
/** @typedef {{width: number, height?: number, zoom: number}} Size Before it is magnified. */
/** @typedef {{kind: string, color: string, [field: string]: any}} Mark See scene/drawing.py. */
/** @typedef {{at: Track[], shift: Track[], color: string, label: string}} Arrow */
/** @typedef {{plot: number | null, index: number, x: number, y: number}} Drag */

/**
 * @typedef {object} Plot
 * @property {string} title
 * @property {string} unit
 * @property {string} xLabel
 * @property {boolean} timed Whether x is the time.
 * @property {boolean} log Whether y is logarithmic.
 * @property {boolean} [logX]
 * @property {Float32Array | Float64Array} x
 * @property {{name: string, y: Float32Array, color: string, dashed: boolean}[]} series
 * @property {{name: string, color: string}[]} key The bands of a heat map.
 * @property {Mark[]} marks
 * @property {[Range, Range]} bounds
 * @property {[boolean, boolean]} fixed Whether the author chose each range.
 */

/**
 * @typedef {object} Scene
 * @property {Float64Array} t
 * @property {string} description
 * @property {number} speed
 * @property {Record<string, [string, string]>} palette A light and a dark shade by name.
 * @property {Mark[]} marks
 * @property {[Range, Range]} bounds
 * @property {boolean} yDown Whether the first mark is a photograph, and the rest in its pixels.
 * @property {Plot[]} plots
 * @property {{name: string, value: Track, unit: string}[]} readouts
 * @property {string[]} notes
 * @property {any[]} shapes See Shape.encode.
 * @property {{points: Float32Array, color: string, width: number, dashed: boolean,
 *   trail: boolean}[]} curves
 * @property {Arrow[]} arrows Those in 3D.
 * @property {{azimuth?: number, elevation?: number, zoom?: number, grid?: number}} camera
 * @property {Scene[]} ghosts
 * @property {string} [label] A ghost's name.
 * @property {number} [revision]
 * @property {number} [solveSeconds] How long the kernel took to make it.
 * @property {{label: string, text: string, number: number | null}[]} [settings] Of the sliders.
 * @property {{until: number | null, text: string} | null} [trust] See display/trust.py.
 */

/**
 * @typedef {object} Theme
 * @property {boolean} dark
 * @property {string} background
 * @property {string} ink Text.
 * @property {string} muted Less important text.
 * @property {string} grid
 * @property {(name: string) => string} color Turns a palette name into `#rrggbb`.
 * @property {(pixels: number) => string} font
 */

/**
 * One rectangle of the board. Pointer positions are in the board's CSS pixels. A method that
 * returns true has used the event; the board then redraws.
 * @typedef {object} View
 * @property {(scene: Scene, ghosts: Scene[]) => void} setScene
 * @property {(context: CanvasRenderingContext2D, rect: Rect, time: number,
 *   theme: Theme) => void} draw
 * @property {(x: number, y: number) => boolean} [pointerDown]
 * @property {(x: number, y: number) => void} [pointerMove]
 * @property {() => void} [pointerUp]
 * @property {() => void} [cancelDrag] The browser has taken a touch for scrolling.
 * @property {(x: number, y: number) => boolean} [grabs] Whether a press here would drag.
 * @property {(x: number, y: number) => boolean} [onHandle] Whether a handle is right here.
 * @property {(deltaY: number) => boolean} [wheel]
 * @property {(key: string) => boolean} [key]
 * @property {() => void} [reset]
 */

export {};
