import { api, session } from "../pages/api.js";
import { Chat, Turn } from "../pages/chat.js";
import { $, busy, failure, h } from "../pages/dom.js";
import { cardOf, isFolded } from "./cards.js";

const tournament = $("[data-tournament]").dataset.tournament;
let conversation;

class AssistantTurn extends Turn {
  linesOnCards = new Set();

  card(card) {
    this.cards.append(cardOf(card, tournament));
    if (!isFolded(card)) card.text.split("\n").filter(Boolean).forEach((line) => this.linesOnCards.add(line));
  }

  /** Without a model, the answer is the cards' own text, for clients that draw none. */
  replace({ text }) {
    super.replace({ text: text.split("\n").filter((line) => !this.linesOnCards.has(line)).join("\n") });
    this.text = text;
  }

  done(ending) {
    super.done(ending);
    const verdict = (rating, label) => {
      const button = h("button", { type: "button", "aria-pressed": String(ending.rating === rating) }, label);
      button.onclick = () =>
        busy(button, async () => {
          const chosen = ending.rating === rating ? null : rating;
          await api("PUT", `/api/turns/${this.opening.id}/rating`, { rating: chosen });
          this.done({ ...ending, rating: chosen });
        });
      return button;
    };
    this.foot.append(h("span", { class: "chips verdicts" }, verdict("up", "有用"), verdict("down", "不对")));
  }
}

const chat = new Chat($("#chat"), {
  Turn: AssistantTurn,
  eventsPath: ({ id }) => `/api/turns/${id}/events`,
  stopPath: ({ id }) => `/api/turns/${id}/stop`,
  async request(content, key) {
    conversation ??= (await api("POST", "/api/conversations", { tournament_id: tournament })).id;
    $("#clear").hidden = false;
    return { path: `/api/conversations/${conversation}/messages`, body: { content }, headers: { "Idempotency-Key": key } };
  },
});

async function storedTurns() {
  const [latest] = await api("GET", `/api/conversations?tournament_id=${tournament}&limit=1`);
  conversation = latest?.id;
  return latest ? (await api("GET", `/api/conversations/${latest.id}`)).turns : [];
}

async function reopen() {
  chat.log.replaceChildren(h("p", { class: "loading" }, "正在加载…"));
  chat.running = true;
  const turns = await storedTurns().finally(() => (chat.running = false));
  chat.log.replaceChildren();
  $("#clear").hidden = !conversation;
  for (const stored of turns) {
    if (stored.status === "open") {
      await chat.resume(stored.question, stored);
      continue;
    }
    const turn = Object.assign(chat.add(stored.question), { opening: stored });
    stored.cards.forEach((card) => turn.card(card));
    turn.replace({ text: stored.answer });
    if (stored.status === "failed") turn.error({ message: "这个问题没有答完，没有扣金币。" });
    else turn.done({ ...stored, stopped: stored.status === "stopped" });
  }
  chat.scrollDown();
}

const tryReopening = () => reopen().catch((error) => chat.log.replaceChildren(failure(error, tryReopening)));

$("#clear").onclick = ({ target }) =>
  busy(target, async () => {
    if (!confirm("删除这段对话的全部记录？")) return;
    await api("DELETE", `/api/conversations/${conversation}`);
    location.reload();
  });

if (session.token) tryReopening();
