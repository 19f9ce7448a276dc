// Two fingers on an element, moving apart or together.

/**
 * @param {HTMLElement} target
 * @param {(factor: number) => boolean} onPinch Given how the gap between the fingers has grown
 *   since the last call; returns whether it used the gesture, which then does not scroll the page.
 */
export function listenForPinch(target, onPinch) {
  let lastGap = 0;
  const follow = (/** @type {TouchEvent} */ event) => {
    if (event.targetTouches.length !== 2) return;
    const [one, other] = event.targetTouches;
    const gap = Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY) || 1;
    const used = onPinch(event.type === "touchmove" && lastGap ? gap / lastGap : 1);
    if (used && event.cancelable) event.preventDefault();
    lastGap = gap;
  };
  for (const type of ["touchstart", "touchmove"]) {
    target.addEventListener(type, follow, { passive: false });
  }
}
