import { api } from "../pages/api.js";
import { $, empty, h, load } from "../pages/dom.js";
import { badge, illustrated, lessonUrl, practiceUrl, subject } from "./parts.js";

const ACTIVITIES = { review: ["复习", "warn"], read: ["读课文", ""], practise: ["练习", "good"] };
const DAY = { timeZone: "UTC", month: "long", day: "numeric", weekday: "short" };

function taskLine({ activity, knowledge_point: point, lesson_id, exercises, minutes }) {
  const href = activity === "read" && lesson_id ? lessonUrl(lesson_id) : practiceUrl({ point });
  const amount = `${exercises ? `${exercises} 题 · ` : ""}${minutes} 分钟`;
  return h("li", {}, h("a", { class: "row", href }, badge(...ACTIVITIES[activity]), point), h("small", { class: "num" }, amount));
}

function dayCard({ date, minutes, tasks }) {
  const title = h("h2", {}, new Date(date).toLocaleDateString("zh-CN", DAY));
  const head = h("div", { class: "row spread" }, title, h("small", {}, tasks.length ? `${minutes} 分钟` : "休息"));
  return h("section", { class: "card day" }, head, h("ul", { class: "list" }, tasks.map(taskLine)));
}

async function plan() {
  const wish = Object.fromEntries(new FormData($("#wish")));
  const { advice, ai_label, days, left_over } = await api("POST", "/api/study-plan", { subject, ...wish });
  if (!days.some(({ tasks }) => tasks.length)) return empty("这几天没有要安排的", advice);
  return [
    h("div", { class: "notice good stack tight" }, illustrated(advice), ai_label && h("small", {}, ai_label)),
    days.map(dayCard),
    left_over.length > 0 && h("p", { class: "notice warn" }, `时间不够，没排上：${left_over.join("、")}。`),
  ];
}

// Each wish fills an element of its own, so a slow reply cannot replace a later one.
$("#wish").onchange = () => {
  $("#view").replaceChildren(h("div", { class: "stack" }));
  load($("#view").firstChild, plan);
};
$("#wish").onchange();
