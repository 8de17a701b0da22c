// Pages are drawn by the server. After a change, or while something is pending, they are fetched again.

import { request } from "../pages/api.js";
import { $, toast } from "../pages/dom.js";

const POLL_MS = 1000;

/** The console is known by its cookie, never as a guest. */
export const AS_STAFF = { guest: false };

let latest = 0;
let timer;

/** Replaces the elements that match, keeping open what was open, and forms that hold unsaved typing. */
export async function refresh(selector = "main") {
  const mine = ++latest;
  const response = await request("GET", location.href, null, AS_STAFF);
  if (response.redirected) return location.replace(response.url);
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
  if (mine !== latest && selector !== "main") return; // A later fetch has overtaken this one.
  if (fresh.title !== document.title && selector !== "main") return location.reload();

  // A field named "id" hides its form's own `id` property.
  const twin = (element) => fresh.getElementById(element.getAttribute("id"));
  for (const old of document.querySelectorAll(selector)) {
    const next = old.id ? twin(old) : $(selector, fresh);
    if (!next) continue;
    for (const open of old.querySelectorAll("details[id][open]")) twin(open)?.setAttribute("open", "");
    if (selector !== "main" && next.isEqualNode(old)) continue;
    for (const form of old.querySelectorAll("form[id][data-unsaved]")) twin(form)?.replaceWith(form);
    old.replaceWith(next);
  }
  watchPending();
}

export function watchPending() {
  clearTimeout(timer);
  if ($("[data-pending]")) timer = setTimeout(poll, POLL_MS);
}

async function poll() {
  try {
    await refresh("[data-live]");
  } catch (error) {
    if (error.status >= 400 && error.status < 500) return location.reload();
    toast(error.message, "bad");
    watchPending();
  }
}
