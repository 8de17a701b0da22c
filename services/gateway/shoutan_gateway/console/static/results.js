// A tap saves a result. A board shows only what the server has accepted.

import { api } from "../pages/api.js";
import { $, toast } from "../pages/dom.js";
import { AS_STAFF } from "./refresh.js";

function show(board) {
  const { result } = board.dataset;
  for (const side of board.querySelectorAll("button")) side.setAttribute("aria-pressed", result.startsWith(side.value));
  $("select", board).value = result;
}

function count() {
  const open = document.querySelectorAll(".board[data-result=unknown]").length;
  if ($("#open-boards")) $("#open-boards").textContent = open ? `还有 ${open} 台没有结果` : "这一轮的结果齐了";
}

async function save(board, result) {
  const { path, group, round } = $("#boards").dataset;
  board.disabled = true;
  try {
    const { warnings } = await api("POST", path, { group, round, number: board.dataset.number, result }, AS_STAFF);
    board.dataset.result = result;
    $(".inferred", board)?.remove();
    if (warnings.length) toast(warnings[0]);
  } catch (error) {
    toast(`没有保存：${error.message}`, "bad");
  }
  board.disabled = false;
  show(board);
  count();
}

document.addEventListener("click", ({ target }) => {
  const side = target.closest(".board button");
  const board = side?.closest(".board");
  if (side && side.value !== board.dataset.result) save(board, side.value);
});

document.addEventListener("change", ({ target }) => save(target.closest(".board"), target.value));

document.querySelectorAll(".board[data-result]").forEach(show);
count();
