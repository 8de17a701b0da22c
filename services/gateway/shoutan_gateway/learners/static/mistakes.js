import { api } from "../pages/api.js";
import { $, busy, empty, h, load, moment, stat } from "../pages/dom.js";
import { exerciseCard, heading, solution } from "./exercise.js";
import { badge, illustrated, practiceUrl, query } from "./parts.js";

const corrected = $("#corrected");

function entryCard(entry) {
  const { exercise, times_wrong, wrong_at, your_answer, diagnosis } = entry;
  const option = ([letter, text]) => h("div", { class: "option plain" }, h("b", {}, letter), illustrated(text));
  const given = [h("dt", {}, "我答的"), h("dd", { class: "verbatim" }, your_answer)];
  const label = diagnosis?.by === "model" && badge($("#course").dataset.aiLabel);
  const redo = h("button", { type: "button", class: "small", onclick: () => card.replaceWith(exerciseCard(exercise)) }, "重做");
  const card = h(
    "article",
    { class: "card stack mistake" },
    h("div", { class: "row spread" }, heading(exercise), entry.corrected && badge("已订正", "good")),
    illustrated(exercise.question),
    Object.keys(exercise.options).length > 0 && h("div", {}, Object.entries(exercise.options).map(option)),
    h("details", {}, h("summary", {}, "看答案和错因"), solution(entry, given), label),
    h("div", { class: "row spread" }, h("small", {}, `错过 ${times_wrong} 次 · ${moment(wrong_at)}`), redo),
  );
  return card;
}

/** Entries that were redone since the page loaded have left the book, so the next page starts earlier. */
async function entriesAfter(shown) {
  const read = (offset) => api("GET", `/api/mistakes${query({ corrected_too: corrected.checked, offset })}`);
  const offset = corrected.checked ? shown.size : document.querySelectorAll(".mistake").length;
  const { total, entries } = await read(offset);
  if (!total && !shown.size) return empty("错题本是空的", "做错的题会收在这里，重做答对就算订正。");
  const fresh = entries.filter(({ exercise }) => !shown.has(exercise.id) && shown.add(exercise.id));
  const more = h("button", { type: "button" }, "更多");
  more.onclick = () => busy(more, async () => more.replaceWith(...[await entriesAfter(shown)].flat().filter(Boolean)));
  return [...fresh.map(entryCard), offset + entries.length < total && more];
}

async function summary() {
  const { graded, wrong, error_kinds, weak_points, message } = await api("GET", `/api/diagnosis${query()}`);
  if (!wrong) return null;
  return h(
    "section",
    { class: "card stack tight" },
    h("dl", { class: "stats" }, stat("做了", graded), stat("答错", wrong), stat("薄弱知识点", weak_points.length)),
    h("p", {}, message),
    h("div", { class: "row" }, error_kinds.map(({ name, count }) => badge(`${name} ${count}`))),
    weak_points.length > 0 && h("a", { href: practiceUrl({ targeted: 1 }) }, "去补弱项 ›"),
  );
}

corrected.onchange = () => load($("#view"), () => entriesAfter(new Set()));
corrected.onchange();
load($("#summary"), summary);
