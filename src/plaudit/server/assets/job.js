// One export's stay on the service.
import { counted } from "./dom.js";
import { ask, call, languages } from "./service.js";

const POLL_MILLISECONDS = 400;
const RETRY_MILLISECONDS = 1500;
const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/** A dropped .toml file is the topics file, and the rest are exports. */
export class Job {
  topics = null;
  #id;
  #stop = new AbortController();

  constructor(dropped) {
    this.topicsFile = dropped.find((file) => /\.toml$/i.test(file.name));
    this.files = dropped.filter((file) => file !== this.topicsFile);
    this.name = this.files.length === 1 ? this.files[0].name : counted(this.files.length, "file");
  }

  #call(method, path, options) {
    return call(method, `uploads/${this.#id}${path}`, { signal: this.#stop.signal, ...options });
  }

  /** The work goes on whether or not the page hears of it, so a lost answer is only asked for again. */
  async #persist(path, read, signal, onSilence) {
    for (;;) {
      try {
        return await read(await this.#call("GET", path, { signal }));
      } catch (error) {
        if (signal.aborted || error.status < 500) throw error;
        onSilence();
        await pause(RETRY_MILLISECONDS);
      }
    }
  }

  async send() {
    const { signal } = this.#stop;
    if (!this.files.length) throw new Error(`${this.topicsFile.name} is a topics file. Drop it together with an export.`);
    const { limits } = await ask("GET", "v1/models");
    if (this.files.reduce((size, file) => size + file.size, 0) > limits.upload_bytes) {
      throw new Error(`${this.name} is over this page's limit of ${limits.upload_bytes / 1e6} MB. Split it, or use “plaudit report”.`);
    }
    for (const file of this.files) {
      await file.slice(0, 1).arrayBuffer().catch(() => {
        throw new Error(`${file.name} cannot be read. If it is a folder, drop the files that are in it.`);
      });
    }
    this.topics ??= (await this.topicsFile?.text()) ?? null;
    this.#id = (await ask("POST", "uploads")).id;
    for (const file of this.files) await this.#call("POST", `/files?${new URLSearchParams({ name: file.name })}`, { body: file, signal });
  }

  /** The service deletes an export that has lain unused. The page still has the files, so it sends them again. */
  async #post(path, json) {
    const { signal } = this.#stop;
    const reply = await this.#call("POST", path, { json }).catch(async (error) => {
      if (error.status !== 404) throw error;
      await this.send();
      return this.#call("POST", path, { json, signal });
    });
    return reply.json();
  }

  preview(file, chosen) {
    return this.#post(`/preview?${new URLSearchParams({ file, ...languages() })}`, chosen);
  }

  /** Resolves to the last status and, unless that has a `problem`, the report's `outputs` by name. */
  async report(order, onStatus) {
    const { signal } = this.#stop;
    const onSilence = () => onStatus({ stage: "Silent" });
    // One that was cancelled while the service could not hear may still be running.
    await this.#call("DELETE", "/report").catch(() => signal.throwIfAborted());
    let status = await this.#post("/report", { ...order, ...languages() });
    while (status.state === "working") {
      await pause(POLL_MILLISECONDS);
      status = await this.#persist("", (reply) => reply.json(), signal, onSilence);
      if (status.state === "working") onStatus(status);
    }
    if (status.state !== "done") return { problem: status.problem ?? { message: "The report was cancelled." } };
    const outputs = {};
    for (const name of ["report.html", "findings.xlsx", "digest.md"]) {
      outputs[name] = await this.#persist(`/outputs/${name}`, (reply) => reply.blob(), signal, onSilence);
    }
    this.topics = order.topics;
    return { ...status, outputs };
  }

  /** Stop the calls in flight, and tell the service to drop the report or, with no `path`, the whole export. */
  async stop(path = "") {
    this.#stop.abort();
    this.#stop = new AbortController();
    if (this.#id) await this.#call("DELETE", path, { keepalive: true }).catch(() => {});
  }
}
