// The assistant's facts. A kind that is not drawn here is shown by its text.

import { h, stat } from "../pages/dom.js";
import { playerUrl } from "./followed.js";

const COLOURS = { black: "执黑", white: "执白" };

const words = (text) => h("p", { class: "card-text" }, text);
const more = (href, label) => h("a", { class: "small", href }, `${label} ›`);
const folded = (summary, ...content) => h("details", {}, h("summary", { class: "small" }, summary), content);
const groupUrl = (tournament, page, query) => `/t/${tournament}${page}?${new URLSearchParams(query)}`;

/** The text's first line is about the latest round. A player who is not in it must not be sent to an old board. */
function seat({ text, round, board, colour, opponent }) {
  const [latest] = text.split("\n");
  if (!latest.includes(`第${round}轮`)) return words(latest);
  return h(
    "dl",
    { class: "stats" },
    board && stat(`第${round}轮`, board, h("small", {}, " 台")),
    colour && stat("先后", h("span", { class: `stone ${colour}` }), COLOURS[colour]),
    stat(board ? "对手" : `第${round}轮`, opponent ?? "轮空"),
  );
}

const KINDS = {
  player: (card, tournament) => [
    h(
      "div",
      { class: "row spread" },
      h("h3", {}, card.name, " ", h("small", {}, `${card.group} ${card.number}号`)),
      more(playerUrl({ tournament, ...card }), "棋手页"),
    ),
    seat(card),
    folded("战绩、名次和升段形势", words(card.text)),
  ],

  choice: (card) => [
    words(card.text),
    h(
      "div",
      { class: "chips" },
      card.choices.map(({ group, number, name }) =>
        h("button", { type: "button", "data-question": true }, `${group}${number}号${name}`),
      ),
    ),
  ],

  standings: ({ group, after_round, provisional, rows }, tournament) => [
    h("h3", {}, group, " ", h("small", {}, `第${after_round}轮后 · ${provisional ? "暂定" : "官方"}名次`)),
    h(
      "ol",
      { class: "list" },
      rows.map(({ rank, name, points }) =>
        h("li", {}, h("span", {}, h("span", { class: "place" }, rank), name), `${points} 分`),
      ),
    ),
    more(groupUrl(tournament, "", { group, round: after_round }), "全部名次"),
  ],

  round: ({ text, group, round }, tournament) => [
    words(text),
    more(groupUrl(tournament, "/pairings", { group, round }), "全部对阵"),
  ],

  passage: ({ text }, tournament) =>
    folded(`规程：${text}`, words(text), more(`/t/${tournament}/rulebook`, "规程全文")),
};

export const isFolded = ({ kind }) => kind === "player" || kind === "passage";

export function cardOf(card, tournament) {
  const content = KINDS[card.kind]?.(card, tournament) ?? words(card.text);
  return h("div", { class: "card fact stack tight" }, content);
}
