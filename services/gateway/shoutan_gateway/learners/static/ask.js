import { api, newKey, session } from "../pages/api.js";
import { Chat, Turn } from "../pages/chat.js";
import { $, h } from "../pages/dom.js";
import { badge, illustrated, passages, percent, subject } from "./parts.js";

const KEPT_TURNS = 10;
const SURE = 0.6;

// The tab remembers its questions, and whose they were, so that a reload can fetch their answers again.
const KEY = `shoutan.tutor.${subject}`;
const stored = JSON.parse(sessionStorage.getItem(KEY));
let asked = stored?.token === session.token ? stored.asked : [];
let askedAs = session.token;

class TutorTurn extends Turn {
  constructor(question) {
    super(question);
    this.question = question;
  }

  session(opening) {
    if (asked.some((each) => each.opening.turn_id === opening.turn_id)) return;
    asked = [...(askedAs === session.token ? asked : []), { question: this.question, opening }].slice(-KEPT_TURNS);
    askedAs = session.token;
    sessionStorage.setItem(KEY, JSON.stringify({ token: askedAs, asked }));
  }

  references({ passages: found }) {
    this.cards.replaceChildren(passages("课文出处", found));
  }

  replace({ text }) {
    this.text = text;
    this.answer.replaceChildren(text && illustrated(text));
  }

  solved({ recognised_text, answer, steps, knowledge_points, confidence, references, ...ending }) {
    this.references({ passages: references });
    const doubt = confidence > 0 && badge(`把握 ${percent(confidence)}${confidence < SURE ? "，请核对" : ""}`, confidence < SURE ? "warn" : "");
    const parts = [
      recognised_text && h("p", { class: "notice verbatim" }, `认出的题目：${recognised_text}`),
      illustrated(answer),
      steps.length > 0 && h("ol", {}, steps.map((step) => h("li", {}, illustrated(step)))),
      h("div", { class: "row" }, knowledge_points.map((point) => badge(point, "good")), doubt),
    ];
    this.answer.replaceChildren(h("div", { class: "stack tight" }, parts));
    this.done(ending);
  }
}

const chat = new Chat($("#chat"), {
  Turn: TutorTurn,
  eventsPath: ({ turn_id }) => `/api/ai/turns/${turn_id}/events`,
  request(content, key) {
    const session_id = askedAs === session.token ? asked[asked.length - 1]?.opening.session_id : undefined;
    return { path: "/api/ai/chat", body: { content, subject, session_id }, headers: { "Idempotency-Key": key } };
  },
});

async function askWithPhoto(file, content, key = newKey()) {
  const turn = chat.add(content);
  const preview = h("img", { src: URL.createObjectURL(file), alt: "题目的照片", onload: () => chat.scrollDown() });
  $(".question", turn.element).prepend(preview);
  turn.tool({ label: "正在看照片…" });
  const form = new FormData();
  for (const field of Object.entries({ file, content, subject })) form.append(...field);
  try {
    turn.solved(await api("POST", "/api/ai/chat/multimodal", form, { headers: { "Idempotency-Key": key } }));
  } catch (error) {
    turn.error(error, () => {
      turn.element.remove();
      // If no reply came, the turn may have been paid for. A turn that is known to have failed is asked anew.
      askWithPhoto(file, content, [0, 502, 504].includes(error.status) ? key : newKey());
    });
  }
  chat.scrollDown();
}

const [picker, typed] = [$("#photo"), chat.form.elements.content];
chat.form.prepend(h("button", { type: "button", onclick: () => picker.click() }, "拍照"));
picker.onchange = () => {
  askWithPhoto(picker.files[0], typed.value.trim());
  picker.value = typed.value = "";
};

(async () => {
  for (const { question, opening } of asked) await chat.resume(question, opening);
})();
