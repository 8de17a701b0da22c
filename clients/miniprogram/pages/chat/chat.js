const { load } = require("../loading.js");
const { shoutan } = getApp();

Page({
  data: { turns: [], draft: "", running: false, filing: null },

  onLoad({ tournament }) {
    return load(this, async () => {
      const [latest] = await shoutan.conversations(tournament);
      const { id } = latest || (await shoutan.openConversation(tournament));
      const { turns } = await shoutan.conversation(id);
      const open = turns.find((turn) => turn.status === "open");
      this.conversation = id;
      this.setData({ turns: turns.filter((turn) => turn !== open) });
      if (open) this.show(open.question, (listener) => shoutan.resume(open.id, listener));
      return { filing: (await shoutan.status()).ai_filing };
    });
  },

  onUnload() {
    if (this.answer) this.answer.close();
  },

  send({ detail }) {
    const question = detail.value.trim();
    if (!question || !this.conversation || this.data.running) return null;
    this.setData({ draft: "" });
    return this.show(question, (listener) => shoutan.ask(this.conversation, question, listener));
  },

  stop() {
    return load(this, () => this.answer.stop());
  },

  async show(question, begin) {
    const turn = { question, cards: [], answer: "", note: "正在查找…" };
    const path = `turns[${this.data.turns.length}]`;
    const update = (changes) => this.setData({ [path]: Object.assign(turn, changes) });
    update({});
    this.setData({ running: true });
    this.answer = begin(({ name, data }, { text }) => {
      if (name === "card") update({ cards: turn.cards.concat({ text: data.text }) });
      if (name === "tool") update({ note: data.label });
      if (name === "delta" || name === "replace") update({ answer: text, note: "正在回答…" });
      if (name === "done") update({ note: "", coins: data.coins, ai_label: data.ai_label });
      if (name === "error") update({ note: data.message });
    });
    await this.answer.finished.catch((error) => update({ note: error.message }));
    this.setData({ running: false });
  },
});
