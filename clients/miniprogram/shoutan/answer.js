// One answer, over as many connections as it takes. On a phone a dropped stream is routine.

const { ShoutanError, errorOf } = require("./errors.js");
const { EventReader } = require("./events.js");

const RETRIES = 7;
const TIMEOUT_MS = 600000; // It may cover the whole stream, and an answer may take eight minutes.

class Answer {
  /** `first` is the request that opens the stream. Each event reaches `onEvent` once, in order. */
  constructor(transport, first, onEvent) {
    this.transport = transport;
    this.onEvent = onEvent;
    this.turnId = null;
    this.text = "";
    this.seen = 0;
    this.failures = 0;
    this.interrupt = () => {};
    this.finished = this.run(first);
  }

  /** Ask the server to stop writing. The stream then ends in `done`. */
  async stop() {
    if (this.turnId) await this.transport.call("POST", `/api/turns/${this.turnId}/stop`);
    else this.stopWanted = true;
  }

  /** Stop listening. The answer goes on, and `resume` fetches it later. */
  close() {
    this.closed = true;
    this.interrupt();
  }

  async run(first) {
    const { host, backoffMs } = this.transport;
    // A connection that slept with the app may be dead without a word, so a new one is made on waking.
    const wake = () => {
      this.hidden = false;
      this.failures = 0;
      this.interrupt();
    };
    const sleep = () => (this.hidden = true);
    host.onAppShow(wake);
    host.onAppHide(sleep);
    try {
      while (!this.closed) {
        try {
          return await this.transport.authorised((header) => this.listen(this.nextRequest(first), header));
        } catch (error) {
          const passing = error.status === 0 || error.status >= 500;
          if (!passing || (!this.hidden && ++this.failures > RETRIES)) throw error;
          if (!this.closed) await this.pause(backoffMs * 2 ** this.failures);
        }
      }
      return null;
    } finally {
      host.offAppShow(wake);
      host.offAppHide(sleep);
    }
  }

  nextRequest(first) {
    if (!this.turnId) return first;
    return { method: "GET", path: `/api/turns/${this.turnId}/events`, header: { "Last-Event-ID": `${this.seen}` } };
  }

  /** In the background no request can work, so there it lasts until the app is shown. */
  pause(ms) {
    return new Promise((resolve) => {
      this.interrupt = resolve;
      if (!this.hidden) setTimeout(resolve, ms);
    });
  }

  /** One connection. It gives the final event, or fails. */
  listen({ method, path, data, header }, authorisation) {
    if (this.closed) return null;
    const { host, baseUrl, silenceMs } = this.transport;
    const reader = new EventReader();
    return new Promise((resolve, reject) => {
      let over, watchdog;
      const end = (settle, outcome) => {
        if (over) return;
        over = true;
        clearTimeout(watchdog);
        settle(outcome);
        task.abort();
      };
      const drop = (this.interrupt = () => end(reject, new ShoutanError()));
      const receive = (chunk) => {
        if (over) return;
        clearTimeout(watchdog);
        watchdog = setTimeout(drop, silenceMs); // iOS can lose the network and call nothing back.
        try {
          for (const event of reader.feed(chunk)) {
            if (!over && this.take(event)) end(resolve, event);
          }
        } catch (error) {
          end(reject, error);
        }
      };
      const task = host.request({
        url: baseUrl + path,
        method,
        data,
        header: Object.assign({}, header, authorisation),
        enableChunked: true,
        responseType: "arraybuffer",
        timeout: TIMEOUT_MS,
        success: (reply) => {
          if (reply.data && reply.data.byteLength) receive(reply.data); // Where chunks are not supported.
          end(reject, errorOf(reader.rest(), reply.statusCode));
        },
        fail: drop,
      });
      if (task.onChunkReceived) task.onChunkReceived((chunk) => receive(chunk.data));
      watchdog = setTimeout(drop, silenceMs);
    });
  }

  /** Whether it was the last event. */
  take(event) {
    if (event.name || event.heartbeat) this.failures = 0;
    if (!event.name) return false;
    this.seen = event.id;
    if (event.name === "turn") this.turnId = event.data.id;
    if (event.name === "turn" && this.stopWanted) this.stop().catch(() => {}); // At worst it runs to its end.
    if (event.name === "delta") this.text += event.data.text;
    if (event.name === "replace") this.text = event.data.text;
    this.onEvent(event, this);
    return event.name === "done" || event.name === "error";
  }
}

module.exports = { Answer };
