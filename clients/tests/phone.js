// A stand-in for a phone: `wx` over Node's fetch, with WeChat's documented quirks, and a bare scope for the app.

const fs = require("node:fs");
const path = require("node:path");
const vm = require("node:vm");

const APP = path.join(__dirname, "../miniprogram");
const METHODS = ["OPTIONS", "GET", "HEAD", "POST", "PUT", "DELETE", "TRACE", "CONNECT"];

class Phone {
  /** `codes` are what `wx.login` gives, each once. */
  constructor(baseUrl, codes = []) {
    Object.assign(this, { requests: [], toasts: [], faults: [], chunkBytes: 1, subscribeAnswer: "accept" });
    this.storage = new Map();
    this.listeners = { Show: new Set(), Hide: new Set() };
    this.open = new Set();
    this.wx = {
      request: (options) => this.#request(options),
      uploadFile: (options) => this.#upload(options),
      login: ({ success }) => setImmediate(success, { code: codes.shift() }),
      requestSubscribeMessage: ({ tmplIds, success, fail }) => {
        if (!this.tapping) return setImmediate(fail, { errMsg: "can only be invoked by user TAP gesture" });
        setImmediate(success, { [tmplIds[0]]: this.subscribeAnswer });
      },
      getStorageSync: (key) => this.storage.get(key) ?? "",
      setStorageSync: (key, value) => this.storage.set(key, value),
      removeStorageSync: (key) => this.storage.delete(key),
      showToast: ({ title }) => this.toasts.push(title),
    };
    for (const [name, listeners] of Object.entries(this.listeners)) {
      this.wx[`onApp${name}`] = (listener) => listeners.add(listener);
      this.wx[`offApp${name}`] = (listener) => listeners.delete(listener);
    }
    // Only the language and these: no TextDecoder, fetch, Buffer or URL.
    this.scope = vm.createContext({
      wx: this.wx,
      setTimeout,
      clearTimeout,
      App: (app) => (this.app = app),
      getApp: () => this.app,
      Page: (page) => (this.defined = page),
    });
    this.modules = new Map([[path.join(APP, "config.js"), { exports: { baseUrl } }]]);
    this.load("app.js");
    const { Shoutan } = this.load("shoutan/index.js");
    this.client = (options) => new Shoutan({ host: this.wx, baseUrl, backoffMs: 2, ...options });
  }

  load(name, from = APP) {
    const file = path.join(from, name);
    if (!this.modules.has(file)) {
      this.modules.set(file, { exports: {} });
      const run = vm.compileFunction(fs.readFileSync(file, "utf8"), ["module", "require"], { parsingContext: this.scope });
      run(this.modules.get(file), (next) => this.load(next, path.dirname(file)));
      this.modules.get(file).page = this.defined;
    }
    return this.modules.get(file).exports;
  }

  /** Runs a page's script. Its markup is not drawn. */
  async navigate(url) {
    const [route, query = ""] = url.split("?");
    this.load(`${route}.js`);
    const definition = this.modules.get(path.join(APP, `${route}.js`)).page;
    const page = { ...definition, data: plain(definition.data) };
    page.setData = (changes) => {
      for (const [key, value] of Object.entries(plain(changes))) {
        const [, list, index] = key.match(/^(\w+)\[(\d+)\]$/) ?? [];
        if (list) page.data[list][index] = value;
        else page.data[key] = value;
      }
    };
    await page.onLoad?.(Object.fromEntries(query.split("&").map((pair) => pair.split("="))));
    await page.onShow?.();
    return page;
  }

  tap(handler) {
    this.tapping = true;
    const outcome = handler();
    this.tapping = false;
    return outcome;
  }

  hide() {
    this.hidden = true;
    this.listeners.Hide.forEach((listener) => listener());
    this.open.forEach((connection) => connection.abort());
  }

  show() {
    this.hidden = false;
    this.listeners.Show.forEach((listener) => listener());
  }

  /** A stream meets the next of `faults`: { afterBytes, then: "stall" | "fail" }. */
  #request({ url, method = "GET", data, header, enableChunked, success, fail }) {
    this.requests.push({ method, path: new URL(url).pathname, header });
    const connection = new AbortController();
    const task = { abort: () => connection.abort() };
    let onChunk;
    if (this.chunkBytes) task.onChunkReceived = (listener) => (onChunk = listener);
    const exchange = async () => {
      if (this.hidden || !METHODS.includes(method)) throw new Error("interrupted");
      const body = method === "GET" ? undefined : JSON.stringify(data);
      const headers = { "content-type": "application/json", ...header };
      const response = await fetch(url, { method, body, headers, signal: connection.signal });
      if (!enableChunked) return { statusCode: response.status, data: parsed(await response.text()) };
      if (!onChunk) return { statusCode: response.status, data: await response.arrayBuffer() };
      await this.#deliver(response.body, onChunk, connection.signal);
      return { statusCode: NaN, data: "" };
    };
    this.open.add(connection);
    exchange()
      .finally(() => this.open.delete(connection))
      .then(success, (error) => fail({ errMsg: `request:fail ${error.message}` }));
    return task;
  }

  async #deliver(body, onChunk, signal) {
    const fault = this.faults.shift();
    let delivered = 0;
    for await (const bytes of body) {
      for (let at = 0; at < bytes.length; at += this.chunkBytes, delivered += this.chunkBytes) {
        signal.throwIfAborted();
        if (delivered >= fault?.afterBytes) {
          if (fault.then === "stall") await new Promise((resolve) => signal.addEventListener("abort", resolve));
          throw new Error("connection lost");
        }
        onChunk({ data: Uint8Array.from(bytes.subarray(at, at + this.chunkBytes)).buffer });
      }
    }
  }

  #upload({ url, filePath, name, formData, header, success, fail }) {
    const body = new FormData();
    for (const field of Object.entries(formData)) body.append(...field);
    body.append(name, new Blob([fs.readFileSync(filePath)]), "tmp_3f9c0a");
    fetch(url, { method: "POST", body, headers: header })
      .then(async (response) => ({ statusCode: response.status, data: await response.text() }))
      .then(success, (error) => fail({ errMsg: `uploadFile:fail ${error.message}` }));
  }
}

const plain = (value) => JSON.parse(JSON.stringify(value));

function parsed(text) {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

async function eventually(probe) {
  for (let tries = 0; tries < 1000; tries++) {
    const found = await probe();
    if (found) return found;
    await new Promise((resolve) => setTimeout(resolve, 20));
  }
  throw new Error(`never true: ${probe}`);
}

module.exports = { APP, Phone, eventually, plain };
