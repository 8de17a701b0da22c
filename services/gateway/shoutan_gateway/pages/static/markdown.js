// The Markdown that models write, as nodes. No HTML is ever parsed, and links and pictures become their words,
// so a model that has read a hostile rulebook can neither run a script nor send a parent elsewhere.

import { h } from "./dom.js";

const ITEM = /^ *(?:[-*+]|(\d+)[.)]) +/;
const INLINE = /`([^`]+)`|\*\*(.+?)(?:\*\*|$)|(?:\B\*([^\s*][^*\n]*)\*\B)|!?\[([^[\]\n]*)\]\([^\s)]*\)/;

// Each block is a run of whole lines. An unclosed fence or bold reaches the end, as it will once streamed.
const BLOCKS = [
  [/^ *```.*\n([^]*?)(?:^ *```.*\n|(?![^]))/my, (match) => h("pre", {}, match[1])],
  [/^#{1,6} +(.*)\n/my, (match) => h("h3", {}, inline(match[1]))],
  [/^(?:-{3,}|\*{3,}) *\n/my, () => h("hr")],
  [/^(?:>.*\n)+/my, ([text]) => h("blockquote", {}, h("p", {}, inline(text.replace(/^> ?/gm, "").trim())))],
  [/^ *\|.*\n *\|[-:| ]+\n(?: *\|.*\n)*/my, ([text]) => table(text.trim().split("\n"))],
  [/^(?: *(?:[-*+]|\d+[.)]) +.*\n)+/my, ([text]) => list(text.trimEnd().split("\n"))],
  [/^.*\n/my, ([text]) => (text.trim() ? h("p", {}, inline(text.trim())) : null)],
];

export function markdown(source) {
  const text = `${source.replace(/\r\n?|[\u2028\u2029]/g, "\n")}\n`;
  const blocks = [];
  for (let position = 0; position < text.length; ) {
    for (const [pattern, build] of BLOCKS) {
      pattern.lastIndex = position;
      const match = pattern.exec(text);
      if (!match) continue;
      blocks.push(build(match));
      position = pattern.lastIndex;
      break;
    }
  }
  return h("div", { class: "prose" }, blocks);
}

function inline(text) {
  const nodes = [];
  for (let match; (match = INLINE.exec(text)); text = text.slice(match.index + match[0].length)) {
    const [, code, strong, emphasis, words] = match;
    nodes.push(text.slice(0, match.index));
    if (code) nodes.push(h("code", {}, code));
    else if (strong) nodes.push(h("strong", {}, inline(strong)));
    else nodes.push(emphasis ? h("em", {}, emphasis) : words);
  }
  return [...nodes, text];
}

/** Lines indented further than the first belong to the item above them. */
function list(lines) {
  const indent = (line) => line.search(/\S/);
  const items = [];
  for (const line of lines) {
    if (indent(line) > indent(lines[0])) items[items.length - 1].push(line);
    else items.push([line]);
  }
  const start = ITEM.exec(lines[0])?.[1];
  const item = ([line, ...inner]) => h("li", {}, inline(line.replace(ITEM, "")), inner.length > 0 && list(inner));
  return h(start ? "ol" : "ul", { start }, items.map(item));
}

function table([header, , ...rows]) {
  const cells = (line) => line.trim().replace(/^\||\|$/g, "").split("|");
  const row = (tag, line) => h("tr", {}, cells(line).map((cell) => h(tag, {}, inline(cell.trim()))));
  const body = h("tbody", {}, rows.map((line) => row("td", line)));
  return h("div", { class: "sheet" }, h("table", {}, h("thead", {}, row("th", header)), body));
}
