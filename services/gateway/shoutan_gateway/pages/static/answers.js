// Reads an answer's server-sent events. EventSource cannot: it sends neither a body nor a token.

import { ApiError, request } from "./api.js";

const SILENCE_MS = 25_000; // The gateway sends a heartbeat every 10 s.
const RETRIES = 6;

/**
 * Yields { id, name, data } up to `done` or `error`, each once. When the connection breaks or goes silent,
 * it goes on from `eventsPath(the first event's data)`.
 */
export async function* answerEvents({ method = "POST", path, body, headers }, eventsPath) {
  let opening, seen, failures = 0;
  while (true) {
    const connection = opening
      ? readEvents("GET", eventsPath(opening), undefined, { "Last-Event-ID": seen })
      : readEvents(method, path, body, headers);
    try {
      for await (const event of connection) {
        opening ??= event.data;
        [seen, failures] = [event.id, 0];
        yield event;
        if (event.name === "done" || event.name === "error") return;
      }
    } catch (error) {
      const passing = error.status === 0 || error.status >= 500;
      if (!opening || !passing || ++failures > RETRIES) throw error;
      await new Promise((resolve) => setTimeout(resolve, 250 * 2 ** failures));
    }
  }
}

/** The events of one connection. Its end is an error, since a whole answer is left before that. */
async function* readEvents(method, path, body, headers) {
  const connection = new AbortController();
  const response = await request(method, path, body, { headers, signal: connection.signal });
  const [reader, decoder] = [response.body.getReader(), new TextDecoder()];
  let unread = "";
  try {
    while (true) {
      const watchdog = setTimeout(() => connection.abort(), SILENCE_MS);
      const { value } = await reader.read().catch(() => ({}));
      clearTimeout(watchdog);
      if (!value) throw new ApiError();
      const frames = (unread + decoder.decode(value, { stream: true })).split("\n\n");
      unread = frames.pop();
      for (const frame of frames) {
        const { id, event, data } = Object.fromEntries(frame.split("\n").map((line) => line.split(/: ?(.*)/s, 2)));
        if (data) yield { id, name: event, data: JSON.parse(data) };
      }
    }
  } finally {
    connection.abort();
  }
}
