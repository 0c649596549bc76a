// The manual's search. It reads the pages themselves, so there is no index to go stale.

/** @typedef {{ address: string, page: string, heading: string, text: string }} Section */

const MOST_SHOWN = 12;
const box = /** @type {HTMLInputElement} */ (document.getElementById("search"));
const tally = /** @type {HTMLElement} */ (document.getElementById("tally"));
const list = /** @type {HTMLElement} */ (document.getElementById("found"));
const pages = [...document.links].filter((link) => link.closest("#contents"));

/** @param {HTMLAnchorElement | HTMLAreaElement} link */
async function sectionsOf(link) {
  const response = await fetch(link.href);
  if (!response.ok) throw new Error(`${link.href}: HTTP ${response.status}`);
  // The space keeps the words of two cells apart.
  const html = (await response.text()).replace(/<\/t[dh]>/g, " $&");
  const parsed = new DOMParser().parseFromString(html, "text/html");
  /** @type {Section[]} */
  const sections = [];
  for (const block of parsed.querySelectorAll("article > :not(nav)")) {
    const text = block.textContent.replace(/\s+/g, " ");
    if (block.matches("h1, h2, h3")) {
      const address = `${link.href}#${block.id}`;
      sections.push({ address, page: link.textContent, heading: text, text: "" });
    } else {
      sections[sections.length - 1].text += `${text} `;
    }
  }
  return sections;
}

/**
 * 0 unless the section has every word. A word in its heading outweighs any number in its text.
 *
 * @param {Section} section
 * @param {string[]} words
 */
function score({ page, heading, text }, words) {
  const [title, body] = [`${page} ${heading}`.toLowerCase(), text.toLowerCase()];
  const scores = words.map(
    (word) => (title.includes(word) ? 10 : 0) + Math.min(body.split(word).length - 1, 5),
  );
  return scores.includes(0) ? 0 : scores.reduce((sum, own) => sum + own, 0);
}

/**
 * @param {Section} section
 * @param {string} word the one to show in its surroundings
 */
function item({ address, page, heading, text }, word) {
  const [row, link, excerpt, mark] = ["li", "a", "p", "mark"].map((tag) =>
    document.createElement(tag),
  );
  link.setAttribute("href", address);
  link.append(page === heading ? page : `${page}: ${heading}`);
  const found = text.toLowerCase().indexOf(word);
  const [start, end] = found < 0 ? [0, 0] : [found, found + word.length];
  mark.append(text.slice(start, end));
  const before = text.slice(0, start).replace(/^.* (?=.{40})/, "… ");
  excerpt.append(before, mark, text.slice(end).replace(/^(.{90}\S*) .+/, "$1 …"));
  row.append(link, excerpt);
  return row;
}

/** @type {Promise<Section[][]> | undefined} */
let reading;

async function search() {
  reading ??= Promise.all(pages.map(sectionsOf));
  const sections = (await reading).flat();
  const words = box.value.toLowerCase().match(/\S+/g) ?? [];
  const scored = sections.map((section) => ({ section, points: score(section, words) }));
  const found = scored.filter(({ points }) => points > 0).sort((a, b) => b.points - a.points);
  const shown = found.slice(0, MOST_SHOWN).map(({ section }) => item(section, words[0] ?? ""));
  list.replaceChildren(...shown);
  const cut = found.length > MOST_SHOWN ? ` These are the best ${MOST_SHOWN}.` : "";
  tally.textContent = words.length > 0 ? `Sections found: ${found.length}.${cut}` : "";
}

box.addEventListener("input", () =>
  search().catch(() => {
    reading = undefined;
    tally.textContent = "The manual could not be searched. Check your connection, and type again.";
  }),
);

// Bookmarks from release 0.2 are of the form manual.html?page=method#accuracy.
const asked = new URLSearchParams(location.search).get("page");
const moved = pages.find((link) => link.pathname.endsWith(`/${asked}.html`));
if (moved) location.replace(moved.href + location.hash);
