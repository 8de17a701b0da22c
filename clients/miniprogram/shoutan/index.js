// Shoutan's API for a WeChat mini-program or a uni-app. index.d.ts has the types.

const { Answer } = require("./answer.js");
const { ShoutanError } = require("./errors.js");
const { Transport, queryString } = require("./transport.js");

class Shoutan {
  constructor(options) {
    this.transport = new Transport(options);
  }

  status() {
    return this.transport.read("/api/status");
  }

  tournaments(q) {
    return this.transport.read("/api/tournaments", { q });
  }

  tournament(id) {
    return this.transport.read(`/api/tournaments/${id}`);
  }

  standings(tournament, group) {
    return this.transport.read(`/api/tournaments/${tournament}/standings`, { group });
  }

  findPlayers(tournament, q) {
    return this.transport.read(`/api/tournaments/${tournament}/players`, { q });
  }

  player({ tournament, group, number }) {
    return this.transport.read(`/api/tournaments/${tournament}/players/${encodeURIComponent(number)}`, { group });
  }

  follows() {
    return this.call("GET", "/api/follows");
  }

  /** Call it straight from a tap, with nothing awaited before: WeChat shows its prompt only then. */
  async follow({ tournament, group, number }, templateId) {
    const prompt = templateId && this.transport.invoke("requestSubscribeMessage", { tmplIds: [templateId] });
    const accepted = Boolean(prompt) && (await prompt.catch(() => ({})))[templateId] === "accept";
    const following = await this.call("POST", "/api/follows", { tournament_id: tournament, group, number, accepted });
    return Object.assign(following, { accepted });
  }

  unfollow(followId) {
    return this.call("DELETE", `/api/follows/${followId}`);
  }

  wallet() {
    return this.call("GET", "/api/wallet");
  }

  conversations(tournament) {
    return this.call("GET", `/api/conversations${queryString({ tournament_id: tournament })}`);
  }

  openConversation(tournament) {
    return this.call("POST", "/api/conversations", { tournament_id: tournament });
  }

  conversation(id) {
    return this.call("GET", `/api/conversations/${id}`);
  }

  /** The key makes a repeated request give the same turn, so nobody pays twice. */
  ask(conversation, content, onEvent = () => {}) {
    const header = { "Idempotency-Key": `${Date.now()}-${Math.random()}` };
    const request = { method: "POST", path: `/api/conversations/${conversation}/messages`, data: { content }, header };
    return new Answer(this.transport, request, onEvent);
  }

  resume(turnId, onEvent = () => {}) {
    return new Answer(this.transport, { method: "GET", path: `/api/turns/${turnId}/events` }, onEvent);
  }

  call(method, path, data) {
    return this.transport.call(method, path, data);
  }

  upload(path, filePath, fields) {
    return this.transport.upload(path, filePath, fields);
  }
}

module.exports = { Shoutan, ShoutanError, queryString };
