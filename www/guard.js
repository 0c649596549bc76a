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

// A module with one function type that takes an `externref`.
var PROBE = [0, 97, 115, 109, 1, 0, 0, 0, 1, 5, 1, 96, 1, 111, 0];

// Safari 15 to 16.3 accepts that module, but traps later in its table of such references. No test
// of that is quick, so this looks for something else that came in 16.4.
function hasLookbehind() {
  var pattern = "(?<=a)";
  try {
    return Boolean(new RegExp(pattern));
  } catch (_) {
    return false;
  }
}

// Fits run in a module worker. A browser that has those asks for the type, and is stopped there.
function hasModuleWorkers() {
  var asked = false;
  var get = function () {
    asked = true;
    throw new Error("This worker is not meant to start.");
  };
  try {
    new Worker("data:,", Object.defineProperty({}, "type", { get: get })).terminate();
  } catch (_) {}
  return asked;
}

var hasWasm = typeof WebAssembly === "object" && WebAssembly.validate(new Uint8Array(PROBE));
if (!hasWasm || !hasLookbehind() || !hasModuleWorkers()) {
  showFailure("It needs WebAssembly, and at least Chrome 96, Edge 96, Firefox 114 or Safari 16.4.");
}
