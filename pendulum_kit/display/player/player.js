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
  /** @type {Scene | undefined} */
  pinned = undefined;
  /** @type {MediaRecorder | undefined} */
  recorder = undefined;

  /**
   * @param {Link} [link] To the kernel. A saved copy has none.
   * @param {AbortSignal} [signal] Ends the player.
   */
  constructor(link, signal) {
    this.link = link;
    const onDrag = (/** @type {Drag} */ drag) => {
      this.clock.seek(this.clock.start);
      link.drag(drag);
    };
    this.board = new Board(() => this.requestDraw(), link?.hasSliders ? onDrag : undefined);
    this.controls = new Controls(this);
    this.error = element("div", { className: "pk-error", role: "alert" });
    this.busy = element("div", { className: "pk-busy", hidden: true }, "Solving…");
    this.notes = element("span", { className: "pk-notes", role: "status" });
    this.trust = element("span", { className: "pk-trust" });
    this.restored = element("em", { className: "pk-restored" });
    const { canvas } = this.board;
    this.surface = new Surface(canvas, this, signal);
    this.remark = element("div", { className: "pk-remark", role: "alert" });
    this.surface.root.append(this.busy);
    // Messages go below the controls, so that they cover nothing and move nothing under a hand.
    const sentences = element("div", {}, this.notes, " ", this.trust, " ", this.restored);
    const parts = [this.surface.root, this.controls.root, this.error, this.remark, sentences];
    this.root = element("div", { className: "pk-player mathjax_ignore" }, ...parts);
    this.root.addEventListener("keydown", (event) => this.onKey(event));
    // player.css gives the canvas an animation that starts when the theme changes.
    canvas.addEventListener("animationstart", () => this.restyle());
    signal?.addEventListener("abort", () => this.stopRecording());
  }

  /** @param {{scene: Scene, pinned?: Scene, error?: string, busy?: boolean}} state */
  show({ scene, pinned, error = "", busy }) {
    const [isNew, isAnswer] = [scene !== this.scene, this.scene && scene !== this.scene];
    if (isNew) this.clock.setScene(scene);
    if (isNew || pinned !== this.pinned) this.board.setScene(scene, pinned);
    Object.assign(this, { scene, pinned });
    if (isAnswer) {
      this.draw();
      [this.awaitsPaint, this.restUntil] = [true, 0];
    }
    if (!isAnswer || this.clock.playing) this.requestDraw();
    this.controls.update();
    setText(this.notes, scene.notes.join(" "));
    setText(this.trust, scene.trust?.text ?? "");
    setText(this.restored, (this.link && scene.remark) ?? "");
    setText(this.error, error && `${error.replace(/\.$/, "")}. The last good run is still shown.`);
    this.surface.root.classList.toggle("pk-outdated", Boolean(error));
    this.busy.hidden = !busy;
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

  /** @param {"picture" | "video" | "data"} what Each must carry the limit of trust, so it waits. */
  async save(what) {
    await this.link?.judged();
    this.draw();
    if (what === "picture") savePicture(this.board, this.pinned, this.theme);
    else if (what === "data") saveData(this.scene);
    else if (!this.recorder) {
      this.clock.restart();
      this.draw();
      this.recorder = recordVideo(this.board.canvas);
      this.requestDraw();
    }
  }

  stopRecording() {
    if (this.recorder?.state === "recording") this.recorder.stop();
    this.recorder = undefined;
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
    const running = clock.playing && (this.surface.visible || this.recorder);
    clock.tick(running && !this.board.active?.held ? now : undefined);
    if (this.recorder && clock.time >= clock.end) this.stopRecording();
    const rest = running ? this.restUntil - performance.now() : 0;
    if (!running || (rest <= 0 && !this.awaitsPaint)) this.draw();
    this.awaitsPaint = false;
    // With no frame asked for meanwhile, the browser can paint the answer as soon as it comes.
    if (rest > 0) setTimeout(() => this.requestDraw(), rest);
    else if (running) this.requestDraw();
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
}
