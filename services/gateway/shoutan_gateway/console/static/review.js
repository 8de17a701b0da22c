// Each doubtful cell is shown cut out of the picture, and any cell of the table can be corrected.

import { $, h } from "../pages/dom.js";

const MARGIN = 0.3; // Around a cut-out, in heights of the cell.

function cutOut(picture) {
  const { naturalWidth: width, naturalHeight: height } = picture;
  for (const canvas of document.querySelectorAll("canvas[data-box]")) {
    const [left, top, right, bottom] = JSON.parse(canvas.dataset.box);
    const margin = MARGIN * (bottom - top) * height;
    canvas.width = (right - left) * width + 2 * margin;
    canvas.height = (bottom - top) * height + 2 * margin;
    canvas.getContext("2d").drawImage(picture, margin - left * width, margin - top * height);
  }
}

function correct(cell) {
  const [grid, row, column] = [cell.closest("table").dataset.grid, cell.parentElement.rowIndex, cell.cellIndex - 1];
  const id = `cell-${grid}-${row}-${column}`;
  if (!document.getElementById(id)) {
    const name = `cells.${$("#cells").children.length}`;
    const place = Object.entries({ grid, row, column }).map(([key, value]) =>
      h("input", { type: "hidden", name: `${name}.${key}`, value }),
    );
    const text = h("input", { id, name: `${name}.text`, value: cell.textContent, maxlength: 200, "data-kind": "string" });
    $("#cells").append(h("label", {}, h("span", {}, `第${row + 1}行第${column + 1}列`), text, place));
    cell.classList.add("doubtful");
  }
  document.getElementById(id).focus();
}

document.addEventListener("click", ({ target }) => {
  const { suggestion } = target.dataset;
  if (suggestion) $("[name$=text]", target.closest(".doubt")).value = suggestion;
  if (target.matches("[data-grid] td")) correct(target);
});

// Enter, or a phone's Go key, ends one correction. It must not accept the cells that are still unread.
$("#cells").addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.isComposing || !event.target.matches("input")) return;
  event.preventDefault();
  const fields = [...document.querySelectorAll("#cells [name$=text]")];
  (fields[fields.indexOf(event.target) + 1] ?? $(".decision .primary")).focus();
});

const picture = $("#picture");
if (picture?.complete) cutOut(picture);
else picture?.addEventListener("load", () => cutOut(picture));
