// What a tournament's pages gain from JavaScript. They can all be read without it.

import { $ } from "../pages/dom.js";
import { markFollowedRows, offerFollowing, showFollowed } from "./followed.js";
import { fetchPage, keepFresh } from "./live.js";

function searchWhileTyping(form) {
  let timer;
  const search = async () => {
    const { value } = form.elements.q;
    const page = value.trim() && (await fetchPage(`${form.action}?${new URLSearchParams({ q: value })}`));
    if (value === form.elements.q.value) $("#found").replaceChildren(...(page ? $("#found", page).children : []));
  };
  form.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(() => search().catch(() => {}), 200); // If it fails, the form can still be submitted.
  });
}

if ($("#find")) searchWhileTyping($("#find"));
if ($("#follow")) offerFollowing($("#follow"));
if ($("#followed")) addEventListener("pageshow", () => showFollowed($("#followed")));
if ($("#live")) keepFresh(markFollowedRows);
markFollowedRows();
