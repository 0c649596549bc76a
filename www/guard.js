// Turns a failed download, an old browser or a crash into the page's `#failure` notice.
// It has to run where nothing else does, so it is a classic script in old syntax.

/** @param {string} detail */
function showFailure(detail) {
  var notice = document.getElementById("failure");
  if (!notice || !notice.hidden || !notice.lastElementChild) return;
  notice.lastElementChild.textContent = detail;
  notice.hidden = false;
  document.body.setAttribute("data-screen", "failure");
}

/** @param {unknown} reason */
function failWhileLoading(reason) {
  // Later errors may come from a browser extension. Ours are panics, which report themselves.
  if (document.body.getAttribute("data-screen") === "loading") showFailure(String(reason));
}

addEventListener(
  "error",
  function (event) {
    if (event.message) failWhileLoading(event.message);
    else if (event.target instanceof HTMLScriptElement) failWhileLoading("A download failed.");
  },
  true
);
addEventListener("unhandledrejection", function (event) {
  failWhileLoading(event.reason);
});
Object.assign(window, { showFailure: showFailure });
if (typeof WebAssembly !== "object") showFailure("This browser has no WebAssembly.");
