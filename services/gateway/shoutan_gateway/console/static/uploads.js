// Files go up one at a time, oldest first, so that a corrected sheet follows its original.

import { api } from "../pages/api.js";
import { $, h } from "../pages/dom.js";
import { AS_STAFF, refresh } from "./refresh.js";

const MAX_BYTES = 10 * 2 ** 20;
const PATIENCE_SECONDS = 20; // A slow file holds up the next for no longer.

let queue = Promise.resolve();

function enqueue(files) {
  const options = [...new FormData($("#upload"))].filter(([, value]) => value);
  for (const file of [...files].sort((a, b) => a.lastModified - b.lastModified)) {
    const line = h("p", { class: "notice" }, `${file.name}：等待上传`);
    $("#sending").append(line);
    queue = queue.then(() => upload(file, options, line));
  }
}

async function upload(file, options, line) {
  Object.assign(line, { className: "notice loading", textContent: `${file.name}：正在上传…` });
  const body = new FormData();
  for (const [name, value] of [...options, ["file", file]]) body.append(name, value);
  try {
    if (file.size > MAX_BYTES) throw new Error("文件太大了，最多 10 MB。");
    const { id } = await api("POST", "/api/admin/imports", body, AS_STAFF);
    line.remove();
    await follow(id).catch(() => {}); // The file is in: the list tells the rest.
  } catch (error) {
    Object.assign(line, { className: "notice bad", textContent: `${file.name}：${error.message}` });
  }
}

async function follow(id) {
  await refresh("[data-live]");
  for (let waited = 0; waited < PATIENCE_SECONDS; waited += 0.25) {
    const { status } = await api("GET", `/api/admin/imports/${id}`, null, AS_STAFF);
    if (status !== "queued" && status !== "running") return;
    await new Promise((resolve) => setTimeout(resolve, 250));
  }
}

document.addEventListener("change", ({ target }) => {
  if (target.type !== "file") return;
  enqueue(target.files);
  target.value = "";
});

for (const name of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(name, (event) => {
    event.preventDefault();
    $("#upload").classList.toggle("over", name === "dragover");
    if (name === "drop") enqueue(event.dataTransfer.files);
  });
}

addEventListener("beforeunload", (event) => $("#sending > :not(.bad)") && event.preventDefault());
