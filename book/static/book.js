// Prepare a page for paper, and keep a search's hit in view while the page settles.

window.addEventListener("beforeprint", () => {
  // The dark theme's pale text would be printed without its dark background.
  const { dataset } = document.documentElement;
  const { theme } = dataset;
  dataset.theme = "light";
  window.addEventListener("afterprint", () => (dataset.theme = theme), { once: true });

  // book.css shrinks a formula that is wider than the paper, and needs its width for that.
  for (const formula of document.querySelectorAll("mjx-container")) {
    const size = parseFloat(getComputedStyle(formula).fontSize);
    formula.style.setProperty("--pk-ems", formula.firstChild.offsetWidth / size || 1);
  }
});

// Formulas and players take their final height only after the browser has jumped to the anchor.
if (location.hash) {
  const follower = new ResizeObserver(() => {
    document.querySelector(":target")?.scrollIntoView({ behavior: "instant" });
  });
  window.addEventListener("DOMContentLoaded", () => follower.observe(document.body));
  for (const type of ["wheel", "pointerdown", "keydown"]) {
    window.addEventListener(type, () => follower.disconnect());
  }
  window.addEventListener("load", () => setTimeout(() => follower.disconnect(), 3000));
}
