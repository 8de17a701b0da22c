// Server-sent events from chunks of bytes. A chunk may end inside a character, and phones have no TextDecoder.
// So bytes are kept percent-encoded, cut at blank lines, and only then handed to decodeURIComponent.

const ESCAPES = Array.from({ length: 256 }, (_, byte) => "%" + byte.toString(16).padStart(2, "0"));
const BLANK_LINE = "%0a%0a";

class EventReader {
  constructor() {
    this.unread = "";
  }

  /** The frames that this ArrayBuffer completes, as { id, name, data }. A heartbeat has no name. */
  feed(chunk) {
    const frames = (this.unread + Array.from(new Uint8Array(chunk), (byte) => ESCAPES[byte]).join("")).split(BLANK_LINE);
    this.unread = frames.pop();
    return frames.map((frame) => eventOf(decode(frame)));
  }

  /** What no blank line has ended, which is how an error's body arrives. */
  rest() {
    return decode(this.unread);
  }
}

function decode(escaped) {
  try {
    return decodeURIComponent(escaped);
  } catch (cutShort) {
    return "";
  }
}

function eventOf(frame) {
  const fields = {};
  for (const line of frame.split("\n")) {
    const colon = line.indexOf(":");
    if (colon > 0) fields[line.slice(0, colon)] = line.slice(colon + 1).trim();
  }
  if (!fields.event) return { heartbeat: frame.startsWith(":") };
  return { id: Number(fields.id), name: fields.event, data: JSON.parse(fields.data) };
}

module.exports = { EventReader };
