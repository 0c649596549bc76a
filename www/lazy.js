// What the participant's page asks of the browser that WebAssembly has no short way to ask.

// A browser remembers a script that failed to load, so each new attempt has its own address.
let attempts = 0;

Object.assign(window, {
  /** @param {string} name */
  loadModule: async (name) => (await import(`./load.js?attempt=${attempts++}`)).load(name),

  /**
   * Has `offline.js` keep this page and `files`, and says whether it has. It rejects where there
   * are no service workers, as over plain HTTP.
   *
   * @param {string[]} files
   */
  async keepOffline(files) {
    navigator.storage.persist?.();
    // Registering again would wait for a host that hangs. The browser updates the worker by itself.
    const known = await navigator.serviceWorker.getRegistration();
    if (known?.scope !== new URL(".", location.href).href) {
      await navigator.serviceWorker.register("offline.js");
    }
    const { active } = await navigator.serviceWorker.ready;
    const { port1, port2 } = new MessageChannel();
    active?.postMessage({ page: location.href, files }, [port2]);
    return new Promise((resolve) => {
      port1.onmessage = ({ data }) => resolve(data);
    });
  },
});
