// A conversation on the markup of the `chat` macro: asking, streaming, stopping and taking up an open turn.

import { answerEvents } from "./answers.js";
import { api, newKey } from "./api.js";
import { $, busy, failure, h } from "./dom.js";
import { markdown } from "./markdown.js";

/** One question and its answer. Each method that is named after an event shows that event. */
export class Turn {
  constructor(question) {
    this.text = "";
    this.cards = h("div", { class: "turn-cards" });
    this.answer = h("div", { class: "answer" });
    this.foot = h("div", { class: "turn-foot row" }, h("span", { class: "loading" }, "正在查找…"));
    this.element = h("article", { class: "turn" }, h("p", { class: "question" }, question));
    this.element.append(this.cards, this.answer, this.foot);
  }

  tool({ label }) {
    this.foot.replaceChildren(h("span", { class: "loading" }, label));
  }

  delta({ text }) {
    this.replace({ text: this.text + text });
    this.tool({ label: "正在回答…" });
  }

  replace({ text }) {
    this.text = text;
    this.answer.replaceChildren(text && markdown(text));
  }

  done({ coins, stopped, ai_label }) {
    const cost = coins ? `用了 ${coins} 金币` : "免费";
    const label = ai_label ? h("span", { class: "badge" }, ai_label) : "";
    this.foot.replaceChildren(label, h("span", {}, stopped ? `已停止 · ${cost}` : cost));
  }

  error(error, retry) {
    this.foot.replaceChildren(failure(error, retry));
  }
}

/**
 * `request(question, key)` gives { path, body, headers } for a new turn; a retry has the same key. `eventsPath`
 * and `stopPath` take the data of the stream's first event. `Turn` is a subclass that shows further events.
 */
export class Chat {
  constructor(root, options) {
    this.options = { Turn, ...options };
    this.log = $(".chat-log", root);
    this.form = $(".composer", root);
    this.stopButton = $("[data-stop]", root);
    const input = this.form.elements.content;

    this.form.addEventListener("submit", (event) => {
      event.preventDefault();
      if (this.running || !input.value.trim()) return;
      this.ask(input.value.trim());
      input.value = "";
    });
    input.addEventListener("keydown", (event) => {
      // Enter also confirms a pinyin candidate, which Safari reports only by the key code.
      if (event.key !== "Enter" || event.shiftKey || event.isComposing || event.keyCode === 229) return;
      event.preventDefault();
      $(".primary", this.form).click();
    });
    root.addEventListener("click", ({ target }) => {
      if (target.matches("[data-question]")) this.ask(target.dataset.question || target.textContent);
    });
    this.stopButton.onclick = () => busy(this.stopButton, () => api("POST", options.stopPath(this.opening)));
  }

  /** Adds a turn to the log. For a stored one, call its `replace` and `done`. */
  add(question) {
    const turn = new this.options.Turn(question);
    this.log.append(turn.element);
    this.scrollDown();
    return turn;
  }

  ask(question, request = this.options.request) {
    const key = newKey();
    return this.#stream(question, () => request(question, key));
  }

  /** Takes up a turn that was still open when the page was loaded. */
  resume(question, opening) {
    return this.#stream(question, () => ({ method: "GET", path: this.options.eventsPath(opening) }));
  }

  scrollDown() {
    scrollTo(0, document.body.scrollHeight);
  }

  async #stream(question, request) {
    if (this.running) return;
    const turn = this.add(question);
    [this.running, this.opening] = [true, null];
    try {
      for await (const { name, data } of answerEvents(await request(), this.options.eventsPath)) {
        const following = document.body.scrollHeight - scrollY - innerHeight < 120;
        turn.opening = this.opening ??= data;
        this.#offerStop(true);
        turn[name]?.(data);
        if (following) this.scrollDown();
      }
    } catch (error) {
      turn.error(error, () => {
        if (this.running) return;
        turn.element.remove();
        return turn.opening ? this.resume(question, turn.opening) : this.#stream(question, request);
      });
    } finally {
      this.running = false;
      this.#offerStop(false);
    }
  }

  #offerStop(offered) {
    this.stopButton.hidden = !offered;
    $(".primary", this.form).hidden = offered;
  }
}
