// WebAssembly cannot call `import()`, so the participant's page loads `results` through this.

Object.assign(window, {
  /** @param {string} name */
  loadModule: (name) => import("./load.js").then((loader) => loader.load(name)),
});
