import { api } from "../pages/api.js";
import { $, empty, h, load } from "../pages/dom.js";
import { exerciseCard } from "./exercise.js";
import { lessonUrl, practiceUrl, query, subject } from "./parts.js";

const REASONS = { weak: "还不牢", prerequisite: "先补基础", probe: "摸个底", chosen: "自选" };

const view = $("#view");
const address = new URLSearchParams(location.search);
const [point, targeted] = [address.get("point"), address.has("targeted")];

function onward(label, action) {
  const onclick = () => {
    scrollTo(0, 0);
    action();
  };
  return h("button", { type: "button", class: "primary", onclick }, label);
}

function drawNext() {
  load(view, async () => {
    const exercise = await api("GET", `/api/exercises/next${query(point && { point })}`);
    return exerciseCard(exercise, onward("下一题", drawNext));
  });
}

function walkPath() {
  load(view, async () => {
    const { message, steps } = await api("POST", "/api/exercises/targeted", { subject });
    const stops = steps.flatMap((step) => step.exercises.map((exercise) => ({ step, exercise })));
    return stops.length ? stopAt(stops, 0, message) : empty("没有要补的知识点", message);
  });
}

function stopAt(stops, index, message) {
  if (index === stops.length) {
    const map = h("a", { class: "button", href: `/learn/map${query()}` }, "看看知识图");
    return [empty("这一组练完了"), h("div", { class: "row centred" }, map, onward("再来一组", walkPath))];
  }
  const { step, exercise } = stops[index];
  const lesson = step.lesson_id && h("a", { href: lessonUrl(step.lesson_id), target: "_blank" }, "先读课文");
  const next = () => view.replaceChildren(...stopAt(stops, index + 1, message));
  return [
    h(
      "div",
      { class: "stack tight" },
      h("p", {}, message),
      h("progress", { max: stops.length, value: index }),
      h("div", { class: "row spread small muted" }, `第 ${index + 1} / ${stops.length} 题 · ${REASONS[step.reason]}`, lesson),
    ),
    exerciseCard(exercise, onward(index + 1 < stops.length ? "下一题" : "完成", next)),
  ];
}

const mode = (label, fields, current) => h("a", { href: practiceUrl(fields), "aria-current": current && "page" }, label);
$("#modes").append(
  mode("随机练", {}, !point && !targeted),
  mode("补弱项", { targeted: 1 }, targeted),
  point ? mode(`只练“${point}”`, { point }, true) : "",
);
if (targeted) walkPath();
else drawNext();
