// Pages are built from nodes and text, never from HTML strings, so what users and models write stays text.

export const $ = (selector, root = document) => root.querySelector(selector);

/** h("a", { class: "card", href, onclick }, "text", node). Null and false attributes and children are left out. */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (isGiven(value)) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...children.flat(Infinity).filter(isGiven));
  return element;
}

const isGiven = (value) => value !== null && value !== undefined && value !== false;

let toastTimer;

export function toast(text, tone = "") {
  const box = Object.assign($("#toast"), { textContent: text, className: tone, hidden: false });
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (box.hidden = true), 4000);
}

/** Runs `action` with the button disabled and spinning. A failure is shown as a toast. */
export async function busy(button, action) {
  button.disabled = true;
  button.setAttribute("aria-busy", "true");
  try {
    return await action();
  } catch (error) {
    toast(error.message, "bad");
  } finally {
    button.disabled = false;
    button.removeAttribute("aria-busy");
  }
}

/** Calls `action` with the form's fields, in place of the browser's own submission. */
export function onSubmit(form, action) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const button = event.submitter ?? $("button:not([type=button])", form);
    busy(button, () => action(Object.fromEntries(new FormData(form))));
  });
}

/** Fills `target` with the nodes that `build` gives: first a spinner, and on failure the cause and a retry. */
export async function load(target, build) {
  target.replaceChildren(h("p", { class: "loading" }, "正在加载…"));
  try {
    target.replaceChildren(...[await build()].flat(Infinity).filter(isGiven));
  } catch (error) {
    target.replaceChildren(failure(error, () => load(target, build)));
  }
}

export function failure(error, retry) {
  const again = retry && h("button", { type: "button", class: "small", onclick: retry }, "重试");
  return h("div", { class: "notice bad row spread", role: "alert" }, error.message, again);
}

/** One figure in a `dl` of class `stats`. */
export const stat = (label, ...value) => h("div", {}, h("dt", {}, label), h("dd", {}, value));

export const empty = (title, hint) => h("div", { class: "empty" }, h("strong", {}, title), hint && h("p", {}, hint));

const MOMENT = { timeZone: "Asia/Shanghai", month: "long", day: "numeric", hour: "2-digit", minute: "2-digit" };
export const moment = (iso) => new Date(iso).toLocaleString("zh-CN", MOMENT);
