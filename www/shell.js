// What the lab, teaching and class pages have in common. Their HTML names only a title, styles and
// a module. Like `guard.js`, which fills in `#failure`, it has to run in old browsers too.

document.head.insertAdjacentHTML(
  "beforeend",
  `<meta name="viewport" content="width=device-width, initial-scale=1">
  <link rel="icon" href="icon.svg">`,
);
document.body.setAttribute("data-screen", "loading");
document.body.insertAdjacentHTML(
  "afterbegin",
  `<nav class="site" aria-label="Site">
    <a href="./">lightprior</a>
    <a href="lab.html">Lab</a>
    <a href="learn.html">Explainer</a>
    <a href="rule.html">Simplicity</a>
    <a href="class.html">Class</a>
    <a href="manual.html">Manual</a>
  </nav>
  <p id="loading" class="quiet">Loading…</p>
  <div id="failure" class="notice" role="main" hidden>
    <h1>This page could not run</h1>
    <p role="alert">Check your connection and reload it, or try a current browser.</p>
    <p class="quiet"></p>
  </div>`,
);
for (const link of document.querySelectorAll(`.site [href="${document.body.dataset.page}.html"]`)) {
  link.setAttribute("aria-current", "page");
}
