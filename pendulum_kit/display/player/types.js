// The data that Python sends, and what the board asks of a view. Types only: nothing here runs.

/** @typedef {number | Float32Array} Track One value, or one for each of the scene's times. */
/** @typedef {[number, number]} Range */
/** @typedef {{x: number, y: number, width: number, height: number}} Rect In CSS pixels. */
/**
 * @typedef {{width: number, height: number, zoom: number, fills?: boolean}} Size Before it is
 * magnified. The height is the least, unless the board `fills` a screen and must fit in it.
 */
/** @typedef {{kind: string, color: string, [field: string]: any}} Mark See scene/drawing.py. */
/** @typedef {{at: Track[], shift: Track[], color: string, label: string}} Arrow */
/** @typedef {{index: number, x: number, y: number}} Drag */
/** @typedef {{scene: string, assets: string, trust: Scene["trust"]}} StoredRun In base64. */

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
 * @property {Scene[]} [ghosts] A ghost has none of its own.
 * @property {string} [label] A ghost's name.
 * @property {number} [revision]
 * @property {number} [solveSeconds] How long the kernel took to make it.
 * @property {{label: string, text: string, number: number | null}[]} [settings] Of the sliders.
 * @property {string} [caption] For the saved copy.
 * @property {object} [kept] The sliders that the reader has moved: see memory.py.
 * @property {string} [remark] Says that earlier settings have been restored, or why not.
 * @property {{until: number | null, known: boolean, text: string} | null} [trust] See trust.py.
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
 * @typedef {object} Frame What the views share while the board is drawn once.
 * @property {CanvasRenderingContext2D} context
 * @property {number} time
 * @property {Theme} theme
 * @property {import("./labels.js").Labels} labels
 */

/**
 * One rectangle of the board. Pointer positions are in the board's CSS pixels. A method that
 * returns true has used the event; the board then redraws.
 * @typedef {object} View
 * @property {(scene: Scene, ghosts: Scene[]) => void} setScene
 * @property {(frame: Frame, rect: Rect) => void} draw
 * @property {(x: number, y: number) => boolean} [pointerDown]
 * @property {(x: number, y: number) => void} [pointerMove]
 * @property {() => void} [pointerUp]
 * @property {() => void} [cancelDrag] The browser has taken a touch for scrolling.
 * @property {(x: number, y: number, anywhere?: boolean) => Mark | undefined} [handleAt]
 * @property {(deltaY: number) => void} [wheel]
 * @property {(key: string) => boolean} [key]
 * @property {() => void} [reset]
 */

export {};
