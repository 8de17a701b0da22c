// What the learners' pages share.

import { $, h } from "../pages/dom.js";
import { markdown } from "../pages/markdown.js";
import { board } from "./board.js";

export const { subject } = $("#course").dataset;
export const canDiagnose = "canDiagnose" in $("#course").dataset;

export const query = (fields) => `?${new URLSearchParams({ subject, ...fields })}`;
export const percent = (share) => `${Math.round(share * 100)}%`;
export const badge = (text, tone = "") => text && h("span", { class: `badge ${tone}` }, text);
export const lessonUrl = (id) => `/learn/lessons/${id}`;
export const practiceUrl = (fields) => `/learn/practice${query(fields)}`;

// Only the course's own pictures are shown, so no text can make a browser fetch another address.
const FIGURE = /^[ \t]*(```+|~~~+) *board *\r?\n([^]*?)^[ \t]*\1|!\[([^\]\n]*)\]\((\/api\/course-pictures\/[\da-f-]{36})\)/gm;

/** Markdown, with its boards and pictures. */
export function illustrated(text) {
  const parts = [];
  let position = 0;
  for (const match of text.matchAll(FIGURE)) {
    const [whole, , diagram, alt, src] = match;
    const figure = src ? h("img", { src, alt }) : board(diagram);
    if (!figure) continue;
    parts.push(...markdown(text.slice(position, match.index)).children, figure);
    position = match.index + whole.length;
  }
  return h("div", { class: "prose illustrated" }, parts, [...markdown(text.slice(position)).children]);
}

export function passages(label, found) {
  const passage = ({ lesson_id, title, text }) => {
    return h("div", { class: "passage stack tight" }, h("a", { href: lessonUrl(lesson_id) }, title), illustrated(text));
  };
  if (!found.length) return "";
  return h("details", { class: "passages" }, h("summary", {}, `${label}（${found.length} 段）`), found.map(passage));
}
