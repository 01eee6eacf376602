// Calls to the service. If it wants a key, a call waits until the person has given the right one.
import { byId } from "./dom.js";

const STORED_KEY = "plaudit-key";
let asking = null;

function askForKey() {
  asking ??= new Promise((resolve) => {
    byId("key-form").hidden = false;
    byId("key-problem").hidden = sessionStorage.getItem(STORED_KEY) === null;
    byId("key").select();
    byId("key-form").onsubmit = (event) => {
      event.preventDefault();
      sessionStorage.setItem(STORED_KEY, byId("key").value.trim());
      byId("key-form").hidden = true;
      asking = null;
      resolve();
    };
  });
  return asking;
}

/** Resolves to a successful response, or rejects with a message fit to show and any `status`. `json` is the body. */
export async function call(method, path, { json, ...options } = {}) {
  for (;;) {
    const key = sessionStorage.getItem(STORED_KEY);
    const headers = { ...(key && { Authorization: `Bearer ${key}` }), ...(json && { "Content-Type": "application/json" }) };
    const reply = await fetch(path, { method, headers, body: JSON.stringify(json), ...options }).catch(() => {
      options.signal?.throwIfAborted();
      throw new Error("The service did not answer. Check that Plaudit is still running, then try again.");
    });
    if (reply.ok) return reply;
    if (reply.status !== 401) {
      const refusal = await reply.json().catch(() => ({}));
      const message = refusal.detail ?? `The service answered with error ${reply.status}. Try again.`;
      throw Object.assign(new Error(message), { status: reply.status });
    }
    await askForKey();
  }
}

export const ask = async (...request) => (await call(...request)).json();

// Asked at once, so that a missing key is noticed before any work. A failure shows again on the first real call.
ask("GET", "v1/models").then(offerLanguages, () => {});

function offerLanguages({ models }) {
  const isOffered = models.some((model) => model.kind === "multilingual");
  Object.assign(byId("multilingual"), { disabled: !isOffered, checked: isOffered });
  byId("languages-hint").textContent = isOffered ? "" : "To turn this on, start Plaudit with --multilingual.";
}

/** What a call adds to say that the person has turned other languages off. */
export const languages = () => (byId("multilingual").disabled || byId("multilingual").checked ? {} : { multilingual: false });
