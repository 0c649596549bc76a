// Just enough of a WebDriver client to drive the stock Firefox and WebKit, which Playwright cannot.

import { spawn } from "node:child_process";
import { createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { findProgram } from "./browser.js";

/** How to start each browser, if its driver is on the PATH. */
export const engines = {
  Firefox: findProgram("geckodriver") && {
    command: ["geckodriver"],
    capabilities: {
      "moz:firefoxOptions": { binary: findProgram("firefox-esr", "firefox"), args: ["-headless"] },
    },
  },
  WebKit: findProgram("WebKitWebDriver") &&
    findProgram("xvfb-run") && { command: ["xvfb-run", "-a", "WebKitWebDriver"], capabilities: {} },
};

async function freePort() {
  const server = createServer();
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const { port } = server.address();
  await new Promise((resolve) => server.close(resolve));
  return port;
}

/** Polls `attempt` until it gives something. */
export async function eventually(what, attempt) {
  for (const deadline = Date.now() + 60_000; Date.now() < deadline; await sleep(20)) {
    const value = await attempt();
    if (value) return value;
  }
  throw new Error(`timed out waiting for ${what}`);
}

/**
 * Runs a test's body again, once, if the browser's own process died in it. WebKitGTK 2.50 has done so
 * on rare occasions, inside its library. Any other failure stands.
 */
export const orAfterCrash = (body) => (test) =>
  body(test).catch((error) => {
    if (!/Could not parse script result|page crash/.test(error.message)) throw error;
    test.diagnostic(`the browser crashed, and is started again: ${error.message}`);
    return body(test);
  });

/** Starts a browser that is closed when `test` ends. */
export async function drive(test, { command: [program, ...args], capabilities }) {
  const port = await freePort();
  const driver = spawn(program, [...args, `--port=${port}`], { detached: true, stdio: "ignore" });
  let base = `http://127.0.0.1:${port}`;
  const send = async (method, path, body) => {
    const headers = { "Content-Type": "application/json" };
    const reply = await fetch(base + path, { method, headers, body: body && JSON.stringify(body) });
    const { value } = await reply.json();
    if (!reply.ok) throw new Error(`${path}: ${value.error}: ${value.message}`);
    return value;
  };
  test.after(async () => {
    await send("DELETE", "").catch(() => {});
    process.kill(-driver.pid);
  });
  await eventually("the driver", () => send("GET", "/status").catch(() => null));
  const session = await send("POST", "/session", { capabilities: { alwaysMatch: capabilities } });
  base += `/session/${session.sessionId}`;

  const run = (code, ...args) =>
    send("POST", "/execute/sync", { script: `return (${code})(...arguments)`, args });
  const element = async (selector) => {
    const found = await eventually(selector, () => run((s) => document.querySelector(s), selector));
    return `/element/${Object.values(found)[0]}`;
  };
  return {
    version: session.capabilities.browserVersion,
    run,
    goto: (url) => send("POST", "/url", { url }),
    reload: () => send("POST", "/refresh", {}),
    screenshot: async () => Buffer.from(await send("GET", "/screenshot"), "base64"),
    text: async (selector) => send("GET", `${await element(selector)}/text`),
    click: async (selector) => send("POST", `${await element(selector)}/click`, {}),
    async clickIfThere(selector) {
      const found = await run((s) => document.querySelector(s), selector);
      if (!found) return;
      await send("POST", `/element/${Object.values(found)[0]}/click`, {}).catch((error) => {
        if (!/stale element|no such element|not interactable/.test(error.message)) throw error;
      });
    },
    type: async (selector, text) => send("POST", `${await element(selector)}/value`, { text }),
    press(value) {
      const actions = ["keyDown", "keyUp"].map((type) => ({ type, value }));
      return send("POST", "/actions", { actions: [{ type: "key", id: "keyboard", actions }] });
    },
  };
}
