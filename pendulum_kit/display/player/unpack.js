// Reads the packets that display/packing.py writes.

/** @import {Scene, StoredRun} from "./types.js" */

const ARRAY_TYPES = { f4: Float32Array, f8: Float64Array, u4: Uint32Array, u1: Uint8Array };

/**
 * @param {ArrayBufferView} packet
 * @param {Record<string, object>} [assets] What the packet may name without holding it.
 * @returns {any}
 */
export function unpack(packet, assets = {}) {
  // A copy, because typed arrays must be aligned and a message's buffer need not be.
  const buffer = packet.buffer.slice(packet.byteOffset, packet.byteOffset + packet.byteLength);
  const length = new DataView(buffer).getUint32(0, true);
  const header = new TextDecoder().decode(new Uint8Array(buffer, 4, length));
  // A reviver would be called for every number, which takes five times as long.
  const filled = (value) => {
    if (typeof value !== "object" || !value) return value;
    if (Array.isArray(value)) return value.map(filled);
    if (value.$asset) return assets[value.$asset];
    const [kind, offset, size] = value.$array ?? [];
    if (kind) return new ARRAY_TYPES[kind](buffer, 4 + length + offset, size);
    for (const key in value) value[key] = filled(value[key]);
    return value;
  };
  return filled(JSON.parse(header));
}

/** @type {(packet: ArrayBufferView) => string} In base64. */
export function toText({ buffer, byteOffset, byteLength }) {
  const bytes = new Uint8Array(buffer, byteOffset, byteLength);
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
}

/** @type {(stored?: StoredRun) => Scene | undefined} Nothing, if there is none or it is damaged. */
export function loadRun(stored) {
  const bytes = (text) => {
    const letters = atob(text);
    return new Uint8Array(letters.length).map((_, index) => letters.charCodeAt(index));
  };
  try {
    const scene = unpack(bytes(stored.scene), unpack(bytes(stored.assets)));
    const text = "How long this run can be trusted was not known when it was saved.";
    const { trust } = stored;
    return { ...scene, trust: trust?.known === false ? { ...trust, text } : trust };
  } catch {
    return undefined;
  }
}
