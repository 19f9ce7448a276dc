// The search page: list the sections that hold every word asked for, each at its best passage.
// `bookSections` comes from book/search.py; `Stemmer` and `stopwords` come from Sphinx.

(() => {
  const FORMULA = /(\\\(.*?\\\)|\\\[.*?\\\])/;
  const WORD = /([\p{L}\p{N}]+)/u;
  const EXCERPT = { before: 24, length: 90 }; // in pieces: words, formulas and the gaps between
  const stemmer = new window.Stemmer();

  /**
   * Cut a text into words, whole formulas and the gaps between them. Only a word has a stem.
   * @param {string} text
   * @returns {{text: string, stem?: string}[]}
   */
  function pieces(text) {
    const words = (prose) =>
      prose.split(WORD).map((part, index) => {
        return { text: part, stem: index % 2 ? stemmer.stemWord(part.toLowerCase()) : undefined };
      });
    return text.split(FORMULA).flatMap((part, index) => (index % 2 ? { text: part } : words(part)));
  }

  const query = new URLSearchParams(location.search).get("q") ?? "";
  const typed = pieces(query).filter(({ stem }) => stem);
  const telling = typed.filter(({ text }) => !window.stopwords.has(text.toLowerCase()));
  const stems = [...new Set((telling.length ? telling : typed).map(({ stem }) => stem))];

  /** A word of four letters or more also finds the longer words that it begins. */
  const matches = (piece, stem) =>
    piece.stem === stem || (stem.length > 3 && Boolean(piece.stem?.startsWith(stem)));
  const isMatch = (piece) => stems.some((stem) => matches(piece, stem));

  /** Return a section's best passage and its score, or nothing if the section lacks a word. */
  function hitIn({ page, title, passages }) {
    const read = passages.map(({ anchor, text }) => {
      const parts = pieces(text);
      const found = stems.filter((stem) => parts.some((piece) => matches(piece, stem)));
      return { anchor, text, parts, found };
    });
    if (new Set(read.flatMap(({ found }) => found)).size < stems.length) return [];
    const [heading] = read;
    const best = read.reduce((a, b) => (b.found.length > a.found.length ? b : a));
    const mentions = read.filter(({ found }) => found.length).length;
    const score = 100 * best.found.length + 10 * heading.found.length + Math.min(mentions, 9);
    const name = heading.text === title ? title : `${title} › ${heading.text}`;
    const quoted = best === heading ? (read[1]?.parts ?? []) : best.parts;
    return { address: `${page}#${best.anchor}`, name, quoted, score };
  }

  const element = (tag, properties) => Object.assign(document.createElement(tag), properties);

  function listItem({ address, name, quoted }) {
    const start = Math.max(0, quoted.findIndex(isMatch) - EXCERPT.before);
    const end = start + EXCERPT.length;
    const shown = quoted.slice(start, end).map((piece) => {
      return isMatch(piece) ? element("mark", { textContent: piece.text }) : piece.text;
    });
    const excerpt = element("p");
    excerpt.append(start ? "… " : "", ...shown, end < quoted.length ? " …" : "");
    const item = element("li");
    item.append(element("a", { href: address, textContent: name }), excerpt);
    return item;
  }

  for (const box of document.querySelectorAll("input[name=q]")) box.value = query;
  if (!stems.length) return;
  const hits = window.bookSections.flatMap(hitIn).sort((a, b) => b.score - a.score);
  document.getElementById("pk-hits").append(...hits.map(listItem));
  document.getElementById("pk-found").textContent = hits.length
    ? `Found in ${hits.length} ${hits.length === 1 ? "section" : "sections"}.`
    : "Nothing was found. Check the spelling, or use fewer words.";
})();
