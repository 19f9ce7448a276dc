// The bar of buttons under the picture.

/** @import {Player} from "./player.js" */

const SCRUB_STEPS = 1000;
const ICONS = {
  Play: "M4 2l10 6-10 6z",
  Pause: "M3 2h4v12H3zM9 2h4v12H9z",
  "Step back": "M3 3h2v10H3zM13 3v10L6 8z",
  "Step forward": "M11 3h2v10h-2zM3 3v10l7-5z",
  "Full screen": "M1 1h5v2H3v3H1zM15 1v5h-2V3h-3V1zM1 15v-5h2v3h3v2zM15 15h-5v-2h3v-3h2z",
  "Leave full screen": "M6 6H1V4h3V1h2zM10 6V1h2v3h3v2zM6 10v5H4v-3H1v-2zM10 10h5v2h-3v3h-2z",
};

/**
 * @param {string} tag
 * @param {object} properties
 * @param {...(Node | string)} children
 * @returns {any}
 */
export function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

/**
 * Changes no more than it must: a new text node makes the browser restyle all that is around it.
 * @param {HTMLElement} node
 * @param {string} text
 */
export function setText(node, text) {
  if (node.textContent === text) return;
  if (node.firstChild && text) node.firstChild.data = text;
  else node.textContent = text;
}

/**
 * @param {HTMLElement} button
 * @param {keyof ICONS} name
 */
function setIcon(button, name) {
  button.innerHTML = `<svg viewBox="0 0 16 16" aria-hidden="true"><path d="${ICONS[name]}"/></svg>`;
  button.title = button.ariaLabel = name;
}

export class Controls {
  /** @param {Player} player */
  constructor(player) {
    this.player = player;
    const { clock, link } = player;
    const act = (action) => () => {
      action();
      player.requestDraw();
    };
    const button = (text, title, action) =>
      element("button", { type: "button", title, onclick: act(action) }, text);

    this.play = button("", "", () => clock.toggle());
    const [back, forward] = [-1, 1].map((steps) => button("", "", () => clock.step(steps)));
    setIcon(back, "Step back");
    setIcon(forward, "Step forward");
    this.scrub = element("input", { type: "range", min: 0, max: SCRUB_STEPS, ariaLabel: "Time" });
    this.scrub.oninput = act(() => {
      clock.wanted = false;
      clock.seek(clock.start + ((clock.end - clock.start) * this.scrub.value) / SCRUB_STEPS);
    });
    this.untrusted = element("div", { className: "pk-untrusted" });
    const timeline = element("div", { className: "pk-timeline" }, this.untrusted, this.scrub);
    const speeds = [0.1, 0.25, 0.5, 1, 2, 4].map((speed) =>
      element("option", { value: speed, selected: speed === 1 }, `${speed}×`),
    );
    const speed = element("select", { ariaLabel: "Speed", title: "Speed" }, ...speeds);
    speed.onchange = () => (clock.speed = Number(speed.value));
    this.loop = button("Loop", "Start again at the end", () => (clock.loop = !clock.loop));
    const pin = button("Pin", "Keep this run as a ghost, to compare", () => link.pin(true));
    this.unpin = button("Unpin", "Remove the ghost", () => {
      pin.focus(); // This button is about to go, and would take the keyboard's place with it.
      link.pin(false);
    });
    const reset = button("Reset", "Put the sliders back and remove the ghost", () => {
      link.pin(false);
      link.send({ reset: true });
    });
    this.view = button("Reset view", "Drag to turn the view; click it, then scroll to zoom", () =>
      player.board.space.reset(),
    );
    const picture = button("Picture", "Save this frame", () => player.save("picture"));
    this.video = button("Video", "Record one run and save it", () =>
      player.recorder ? player.stopRecording() : player.save("video"),
    );
    const data = button("CSV", "Save the numbers", () => player.save("data"));
    this.screen = button("", "", () => player.surface.toggleFullScreen());
    this.screen.hidden = !document.fullscreenEnabled;

    this.transport = [this.play, back, forward, timeline, speed, this.loop];
    const live = link?.hasSliders ? [this.unpin, pin, reset] : [];
    const tools = [...live, this.view, picture, this.video, data, this.screen];
    this.root = element("div", { className: "pk-controls" }, ...this.transport, ...tools);
  }

  /** Brings the bar up to date, touching the page only where something has changed. */
  update() {
    const { clock, board, pinned, recorder, link, surface, scene } = this.player;
    const moving = clock.end > clock.start;
    const position = Math.round(SCRUB_STEPS * clock.share(clock.time));
    // Moving the thumb makes the browser lay the page out, which costs more than our whole frame.
    const behind = Math.abs(position - Number(this.scrub.value));
    if (behind >= (clock.playing ? SCRUB_STEPS / 100 : 1)) this.scrub.value = position;
    const pressed = [clock.playing, clock.loop, !pinned, !recorder, surface.fullScreen];
    const trusted = clock.share(scene.trust?.until ?? Infinity);
    const state = [moving, board.solid, trusted, ...pressed].join();
    if (state === this.state) return;
    this.state = state;
    for (const control of [...this.transport, this.video]) control.hidden = !moving;
    this.untrusted.hidden = !Number.isFinite(trusted);
    this.untrusted.style.left = `${100 * trusted}%`;
    this.view.hidden = !board.solid;
    this.root.hidden = !(moving || board.solid || link?.hasSliders);
    setIcon(this.play, clock.playing ? "Pause" : "Play");
    setIcon(this.screen, surface.fullScreen ? "Leave full screen" : "Full screen");
    this.loop.ariaPressed = String(clock.loop);
    this.unpin.hidden = !pinned;
    this.video.ariaPressed = String(Boolean(recorder));
  }
}
