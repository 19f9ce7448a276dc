// A live player in a notebook that is open in JupyterLab or Notebook 7.
//
// The reader's settings and pinned run go into the cell's metadata, which JupyterLab saves in the
// file and sends to the kernel whenever the cell runs (see display/memory.py). The saved copy is
// brought up to date here, which spares the kernel a still picture after every move.

import { element } from "../controls.js";
import { host } from "../host.js";
import { stillOf } from "../saving.js";
import "./saved.js";

/** @import {Notebook} from "../host.js" */
/** @import {Link} from "../link.js" */

host.notebookOf = (link) => {
  const { context } = link.model.widget_manager;
  return context?.saveState && context.model?.cells ? new OpenNotebook(link, context) : undefined;
};

/** @implements {Notebook} */
class OpenNotebook {
  /**
   * @param {Link} link
   * @param {any} context JupyterLab's hold on the notebook's file.
   */
  constructor(link, context) {
    Object.assign(this, { link, context });
    context.saveState.connect(this.onSaveState, this);
    const disconnect = () => context.saveState.disconnect(this.onSaveState, this);
    link.closing.signal.addEventListener("abort", disconnect);
  }

  /** JupyterLab tells a widget of a restart, but not of a shutdown or a lost connection. */
  kernelLost() {
    const { model } = this.link;
    const { kernel } = model.widget_manager;
    return !kernel?.hasComm(model.get("comm_id")) || kernel.connectionStatus === "disconnected";
  }

  /** @returns {{cell?: any, index?: number}} The output that holds this player's saved copy. */
  findCopy() {
    for (const cell of this.context.model.cells ?? []) {
      for (let index = 0; index < (cell.outputs?.length ?? 0); index++) {
        const html = String(cell.outputs.get(index).data["text/html"]);
        if (html.slice(0, 200).includes(this.link.copyName)) return { cell, index };
      }
    }
    return {};
  }

  keep() {
    const { model, scene } = this.link;
    const { cell, index } = this.findCopy();
    if (!cell) return;
    if (scene.kept) this.keepSettings(cell, model.get("pinned"));
    // Printing and exporting save first only if the notebook has changed.
    const copied = cell.outputs.get(index).data["image/png"] && (this.copiedRevision ?? 1);
    if (copied !== scene.revision) this.context.model.dirty = true;
  }

  /** @type {(cell: any, pinned: object | null) => void} */
  keepSettings(cell, pinned) {
    const players = { ...cell.getMetadata("pendulum_kit")?.players };
    const [place, sliders] = [this.link.model.get("place"), this.link.scene.kept];
    if (pinned || Object.keys(sliders).length) players[place] = { sliders, pinned };
    else delete players[place];
    if (Object.keys(players).length) cell.setMetadata("pendulum_kit", { version: 1, players });
    else cell.deleteMetadata("pendulum_kit");
  }

  updateCopy() {
    const { model, scene, pinned, stored } = this.link;
    const { cell, index } = this.findCopy();
    if (!cell) return;
    const innerHTML = cell.outputs.get(index).data["text/html"];
    const copy = element("template", { innerHTML }).content.firstChild;
    const runs = JSON.stringify({ run: stored, pinned: model.get("pinned") });
    this.copiedRevision = scene.revision;
    if (copy.dataset.runs === runs && copy.querySelector("img")) return;

    const src = stillOf(scene, pinned);
    const sentences = [...scene.notes, scene.trust?.known ? scene.trust.text : ""].join(" ");
    const still = [element("img", { alt: scene.description, src }), element("p", {}, sentences)];
    copy.dataset.runs = runs;
    copy.querySelector(".pk-still").replaceChildren(...still);
    copy.querySelector(".pk-caption").textContent = scene.caption ?? "";
    const data = {
      "text/html": copy.outerHTML,
      "image/png": src.split(",")[1],
      "text/plain": scene.description,
    };
    cell.outputs.set(index, { output_type: "display_data", data, metadata: {} });
  }

  /** @type {(context: any, state: "started" | "completed" | "failed") => void} */
  onSaveState(_context, state) {
    if (state !== "started") return;
    this.keep();
    this.updateCopy();
  }
}
