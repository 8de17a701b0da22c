// The prerequisite graph. The browser lays out its rows, and the lines are drawn to where the points landed.

import { api } from "../pages/api.js";
import { $, h, load, moment } from "../pages/dom.js";
import { svg } from "./board.js";
import { arrange } from "./layers.js";
import { badge, lessonUrl, percent, practiceUrl, query } from "./parts.js";

const STATES = { unassessed: "还没测", weak: "薄弱", learning: "在学", mastered: "已掌握" };

function details(point) {
  const { name, state, answers, mastery, prerequisites, review_at, lesson_id } = point;
  const facts = [
    answers > 0 && `掌握度 ${percent(mastery)}，做过 ${answers} 题`,
    prerequisites.length > 0 && `先学：${prerequisites.join("、")}`,
    review_at && `下次复习：${moment(review_at)}`,
  ];
  return [
    h("div", { class: "row" }, h("h2", {}, name), badge(STATES[state], state)),
    ...facts.filter(Boolean).map((fact) => h("small", {}, fact)),
    h(
      "div",
      { class: "row" },
      h("a", { class: "button primary small", href: practiceUrl({ point: name }) }, "练这一点"),
      lesson_id && h("a", { class: "button small", href: lessonUrl(lesson_id) }, "读课文"),
    ),
  ];
}

function graph(points) {
  const { rows, links } = arrange(points);
  const lines = svg("svg", { "aria-hidden": "true" });
  const panel = h("aside", { class: "card stack tight point-details", "aria-live": "polite", hidden: true });
  const buttons = new Map();
  let chosen;

  function button(point) {
    const { name, state, mastery } = point;
    const onclick = () => {
      chosen = chosen === name ? null : name;
      panel.replaceChildren(...details(point));
      panel.hidden = !chosen;
      draw();
    };
    const figure = state === "unassessed" ? "" : ` ${percent(mastery)}`;
    buttons.set(name, h("button", { type: "button", class: `point ${state}`, onclick }, name, h("small", {}, STATES[state] + figure)));
    return buttons.get(name);
  }

  function draw() {
    const line = ({ from, to, places }) => svg("path", { d: curve(places), class: [from, to].includes(chosen) ? "chosen" : "" });
    lines.replaceChildren(...links.map(line));
    buttons.forEach((each, name) => each.setAttribute("aria-pressed", name === chosen));
  }

  const fill = (place) => (place.element = place.point ? button(place.point) : h("span"));
  const figure = h("div", { class: "card graph" }, lines, rows.map((row) => h("div", {}, row.map(fill))));
  new ResizeObserver(() => {
    figure.scrollLeft = (figure.scrollWidth - figure.clientWidth) / 2;
    draw();
  }).observe(figure);
  return [figure, panel];
}

/** Straight down through each place, and curved between them. */
function curve(places) {
  const boxes = places.map(({ element: { offsetLeft, offsetTop, offsetWidth, offsetHeight } }) => {
    return { x: offsetLeft + offsetWidth / 2, top: offsetTop, bottom: offsetTop + offsetHeight };
  });
  const step = ({ x, top, bottom }, index) => {
    const middle = (boxes[index].bottom + top) / 2;
    return `C${boxes[index].x} ${middle} ${x} ${middle} ${x} ${top}V${bottom}`;
  };
  return `M${boxes[0].x} ${boxes[0].bottom}${boxes.slice(1).map(step).join("")}`;
}

load($("#view"), async () => {
  const { points } = await api("GET", `/api/mastery${query()}`);
  const count = (state) => points.filter((point) => point.state === state).length;
  const legend = Object.entries(STATES).map(([state, label]) => badge(`${label} ${count(state)}`, state));
  return [h("div", { class: "row spread" }, h("div", { class: "row" }, legend), h("small", {}, "从上往下学，点一下看详情")), graph(points)];
});
