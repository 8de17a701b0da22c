// An exercise: its form, and then its grade.

import { api, newKey } from "../pages/api.js";
import { busy, h, onSubmit, toast } from "../pages/dom.js";
import { badge, canDiagnose, illustrated, passages, percent, practiceUrl } from "./parts.js";

const KINDS = { single_choice: "单选", multiple_choice: "多选", blank: "填空", short_answer: "简答", code: "编程" };
const DIFFICULTIES = { 1: "容易", 2: "中等", 3: "较难" };
const POLL_MS = 3000;

export function heading({ knowledge_point, kind, difficulty }) {
  return h("div", { class: "row" }, badge(knowledge_point, "good"), h("small", {}, `${KINDS[kind]} · ${DIFFICULTIES[difficulty]}`));
}

/** `onward` is shown once it is answered. */
export function exerciseCard(exercise, onward) {
  const fields = h("fieldset", { class: "stack tight" }, inputs(exercise));
  const submit = h("button", { class: "primary" }, "提交");
  const outcome = h("div", { class: "stack", "aria-live": "polite" });
  const form = h("form", { class: "card stack exercise" }, heading(exercise), illustrated(exercise.question), fields, submit);
  let request_id; // An answer that is sent again unchanged counts once.
  form.oninput = () => (request_id = newKey());

  onSubmit(form, async () => {
    const answer = new FormData(form).getAll("answer").join("").trim();
    if (!answer) return toast("请先作答。");
    showGrade(await api("POST", "/api/exercises/submit", { exercise_id: exercise.id, answer, request_id }));
    fields.disabled = true;
    submit.replaceWith(outcome, onward ?? "");
  });

  function showGrade(grade) {
    outcome.replaceChildren(...gradeParts(grade, showGrade).filter(Boolean));
    for (const choice of fields.querySelectorAll(".option input")) {
      const right = grade.answer.includes(choice.value);
      if (right || choice.checked) choice.parentElement.classList.add(right ? "right" : "wrong");
    }
    if (grade.status === "pending") awaitGrade(grade, POLL_MS);
  }

  function awaitGrade(grade, ms) {
    setTimeout(async () => {
      if (!form.isConnected) return;
      const latest = await api("GET", `/api/attempts/${grade.attempt_id}`).catch(() => grade);
      if (latest.status === "pending") awaitGrade(grade, Math.min(ms * 1.5, 60_000));
      else showGrade(latest);
    }, ms);
  }

  return form;
}

function inputs({ kind, options }) {
  const typed = { name: "answer", "aria-label": "你的答案", placeholder: "你的答案", maxlength: 8000, autocomplete: "off" };
  if (kind === "blank") return h("input", typed);
  if (!kind.endsWith("choice")) return h("textarea", { ...typed, rows: 5, class: kind, spellcheck: "false" });
  const type = kind === "single_choice" ? "radio" : "checkbox";
  return Object.entries(options).map(([letter, text]) => {
    return h("label", { class: "option" }, h("input", { type, name: "answer", value: letter }), h("b", {}, letter), illustrated(text));
  });
}

function gradeParts(grade, showGrade) {
  const { correct, mastery, diagnosis } = grade;
  const [verdict, tone] = correct ? ["答对了", "good"] : correct === false ? ["答错了", "bad"] : ["还没有批改", "warn"];
  const score = grade.score > 0 && grade.score < 100 ? ` · ${grade.score} 分` : "";
  const moved = mastery && h("span", {}, `掌握度 ${percent(mastery.before)} → ${percent(mastery.after)}`);
  const deeper = h("button", { type: "button", class: "small" }, "请 AI 分析错因");
  deeper.onclick = () =>
    busy(deeper, async () => {
      const diagnosed = await api("POST", `/api/attempts/${grade.attempt_id}/diagnosis`);
      if (diagnosed.diagnosis.by === "rules") toast("AI 暂时没能给出分析，请稍后再试。");
      showGrade(diagnosed);
    });
  return [
    h("div", { class: `notice row spread verdict ${tone}` }, h("strong", {}, verdict + score), moved),
    grade.congratulation && h("p", { class: "notice good" }, grade.congratulation),
    grade.feedback && illustrated(grade.feedback),
    solution(grade),
    canDiagnose && diagnosis?.by === "rules" && h("div", {}, deeper),
    grade.ai_label && h("div", {}, badge(grade.ai_label)),
    passages("再读一读", grade.references),
  ];
}

/** For a grade, or an entry of the wrong-answer book. */
export function solution({ answer, explanation, diagnosis }, ...first) {
  const fact = (name, ...value) => [h("dt", {}, name), h("dd", {}, value)];
  const point = diagnosis?.knowledge_point;
  return h(
    "dl",
    { class: "facts" },
    first,
    fact("答案", h("div", { class: "verbatim" }, answer)),
    explanation ? fact("解析", illustrated(explanation)) : null,
    diagnosis &&
      fact(
        "错因",
        `${diagnosis.label} · `,
        h("a", { href: practiceUrl({ point }) }, `去练“${point}”`),
        diagnosis.evidence.map((line) => h("p", { class: "small muted" }, line)),
      ),
  );
}
