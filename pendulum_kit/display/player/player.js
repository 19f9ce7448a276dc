import { Board } from "./board.js";
import { Clock } from "./clock.js";
import { Controls, element, setText } from "./controls.js";
import { recordVideo, saveData, savePicture } from "./saving.js";
import { Surface } from "./surface.js";
import { readTheme } from "./theme.js";

/** @import {Drag, Scene} from "./types.js" */
/** @import {Link} from "./link.js" */

const REST_MS = 70;
const REMARK_MS = 8000;
const MOVING_KEYS = /^(Arrow|Page|Home|End)/;

/** Plays a scene. It draws only while it is on screen and something is changing. */
export class Player {
  clock = new Clock();
  frame = 0;
  restUntil = 0;
  /** Whether a new scene has been drawn but not yet shown. Drawing over it would delay it. */
  awaitsPaint = false;
  /** @type {number | undefined} When the last frame was drawn, if the clock was running. */
  lastFrame = undefined;
  /** @type {Scene | undefined} */
  pinned = undefined;
  /** @type {MediaRecorder | undefined} */
  recorder = undefined;

  /**
   * @param {Link} [link] To the kernel. A saved copy has none.
   * @param {(drag: Drag) => void} [sendDrag] Absent if there are no sliders.
   */
  constructor(link, sendDrag) {
    this.link = link;
    this.hasSliders = Boolean(sendDrag);
    const onDrag = (/** @type {Drag} */ drag) => {
      this.clock.seek(this.clock.start);
      sendDrag(drag);
    };
    this.board = new Board(() => this.requestDraw(), sendDrag && onDrag);
    this.controls = new Controls(this);
    this.error = element("div", { className: "pk-error", role: "alert" });
    this.busy = element("div", { className: "pk-busy", hidden: true }, "Solving…");
    this.notes = element("span", { className: "pk-notes", role: "status" });
    this.trust = element("span", { className: "pk-trust" });
    this.restored = element("em", { className: "pk-restored" });
    const { canvas } = this.board;
    this.surface = new Surface(canvas, this);
    this.remark = element("div", { className: "pk-remark", role: "alert" });
    this.surface.root.append(this.busy);
    // Messages go below the controls, so that they cover nothing and move nothing under a hand.
    const sentences = element("div", {}, this.notes, " ", this.trust, " ", this.restored);
    const parts = [this.surface.root, this.controls.root, this.error, this.remark, sentences];
    this.root = element("div", { className: "pk-player mathjax_ignore" }, ...parts);
    this.root.addEventListener("keydown", (event) => this.onKey(event));
    // player.css gives the canvas an animation that starts when the theme changes.
    canvas.addEventListener("animationstart", () => this.restyle());
  }

  /** @param {Scene} scene */
  setScene(scene) {
    const first = !this.scene;
    this.scene = scene;
    this.clock.setScene(scene);
    this.restUntil = 0;
    this.board.setScene(scene, this.pinned);
    setText(this.notes, scene.notes.join(" "));
    setText(this.restored, (this.link && scene.remark) ?? "");
    this.showTrust();
    if (first) this.controls.update();
    else this.draw();
    this.awaitsPaint = !first;
    if (first || this.clock.playing) this.requestDraw();
  }

  showTrust() {
    const { trust } = this.scene;
    setText(this.trust, trust?.text ?? "");
    this.controls.markTrust(trust?.until ?? null);
    if (Number.isFinite(trust?.until)) this.requestDraw();
  }

  /**
   * @param {boolean} busy
   * @param {string} error
   */
  setStatus(busy, error) {
    this.busy.hidden = !busy;
    this.surface.root.classList.toggle("pk-outdated", Boolean(error));
    const text = error && `${error.replace(/\.$/, "")}. The last good run is still shown.`;
    setText(this.error, text);
  }

  /** @param {string} text Shown for a few seconds, or not at all if it is empty. */
  say(text) {
    setText(this.remark, text);
    clearTimeout(this.remarkTimer);
    this.remarkTimer = setTimeout(() => setText(this.remark, ""), REMARK_MS);
  }

  /** Draws no more of the old run for a moment: the new one's messages would queue behind it. */
  expectScene() {
    const now = performance.now();
    const solving = Math.min(1000 * (this.scene.solveSeconds ?? 0), 2 * REST_MS);
    if (now > this.restUntil + REST_MS) this.restUntil = now + REST_MS + solving;
  }

  /** @param {Scene | undefined} pinned */
  setPinned(pinned) {
    this.pinned = pinned;
    this.board.setScene(this.scene, pinned);
    this.requestDraw();
  }

  /** @param {"picture" | "video" | "data"} what Each must carry the limit of trust, so it waits. */
  async save(what) {
    await this.link?.judged();
    this.draw();
    if (what === "picture") savePicture(this.board, this.pinned, this.theme);
    else if (what === "data") saveData(this.scene);
    else if (!this.recorder) this.startRecording();
  }

  stopRecording() {
    if (this.recorder?.state === "recording") this.recorder.stop();
    this.recorder = undefined;
  }

  startRecording() {
    this.clock.seek(this.clock.start);
    this.clock.wanted = true;
    this.draw();
    this.recorder = recordVideo(this.board.canvas);
    this.requestDraw();
  }

  /** @param {KeyboardEvent} event */
  onKey(event) {
    const { clock, board } = this;
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    // Every key that the player does not use goes on to Jupyter, unless its page is out of sight.
    const movesControl = event.target.matches("input, select") && MOVING_KEYS.test(event.key);
    if (movesControl || this.surface.fullScreen) event.stopPropagation();
    if (event.target !== board.canvas) return;
    const actions = {
      " ": () => clock.toggle(),
      ",": () => clock.step(-1),
      ".": () => clock.step(1),
      ArrowLeft: () => clock.step(-1),
      ArrowRight: () => clock.step(1),
      Home: () => clock.seek(clock.start),
    };
    if (!(board.solid && board.space.key(event.key))) {
      if (!Object.hasOwn(actions, event.key)) return;
      actions[event.key]();
    }
    event.preventDefault();
    event.stopPropagation();
    this.requestDraw();
  }

  restyle() {
    this.theme = undefined;
    this.requestDraw();
  }

  requestDraw() {
    this.frame ||= requestAnimationFrame((now) => this.onFrame(now));
  }

  /** @param {number} now In milliseconds. */
  onFrame(now) {
    const { clock } = this;
    this.frame = 0;
    // The cap keeps a run from leaping ahead after the page has been in the background.
    const seconds = Math.min(0.25, (now - (this.lastFrame ?? now)) / 1000);
    if (!this.board.active?.held) clock.advance(seconds);
    if (this.recorder && clock.time >= clock.end) this.stopRecording();
    const resting = this.awaitsPaint || performance.now() <= this.restUntil;
    if (!clock.playing || !resting) this.draw();
    this.awaitsPaint = false;
    const running = clock.playing && (this.surface.visible || this.recorder);
    this.lastFrame = running ? now : undefined;
    if (running) this.requestDraw();
  }

  draw() {
    const { dataset } = this.root;
    const { surface } = this;
    if (surface.printing || ((surface.visible || this.recorder) && surface.width)) {
      this.theme ??= readTheme(surface.root, this.scene.palette, surface.printing);
      this.board.draw(surface.size(this.scene.plots.length), this.clock.time, this.theme);
    }
    this.controls.update();
    dataset.time = String(this.clock.time);
    const revision = String(this.scene.revision ?? 1);
    if (dataset.revision !== revision) dataset.revision = revision;
  }

  dispose() {
    this.surface.dispose();
    this.stopRecording();
    cancelAnimationFrame(this.frame);
  }
}
