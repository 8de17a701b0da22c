// Every form and button that has `data-send="METHOD /path"` is a call to the API. Beside it may stand:
//   data-body     a button's JSON           data-confirm  a question to ask first
//   data-done     the toast afterwards      data-go       where to go then; {name} is a field of the call
//   data-reveal   the id of a dialog in which to show the reply's fields, for what is told only once

import { api } from "../pages/api.js";
import { $, busy, failure, toast } from "../pages/dom.js";
import { bodyOf, inLabels } from "./forms.js";
import { AS_STAFF, refresh, watchPending } from "./refresh.js";

async function send(element, body) {
  const { send, confirm: question, done, go, reveal } = element.dataset;
  if (question && !confirm(question)) return;
  const reply = await api(...send.split(" "), body, AS_STAFF);
  delete element.dataset.unsaved;
  if (go === "") return location.reload();
  if (go) return location.assign(go.replace(/{(\w+)}/, (_, name) => reply[name] ?? body[name]));
  await refresh().then(
    () => done && toast(done),
    () => toast("已经保存，但页面没能更新，请刷新。", "bad"),
  );
  if (reveal) show(document.getElementById(reveal), reply);
}

function show(dialog, reply) {
  for (const slot of dialog.querySelectorAll("[data-field]")) {
    slot.textContent = [reply[slot.dataset.field]].flat().join("\n");
  }
  dialog.showModal();
}

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (!form.dataset.send) return;
  event.preventDefault();
  $("[role=alert]", form)?.remove();
  const body = $("[type=file]", form) ? new FormData(form) : bodyOf(form);
  busy(event.submitter ?? $("button:not([type=button])", form), () =>
    send(form, body).catch((error) => {
      const alert = failure({ message: inLabels(error.message, form) });
      form.append(alert);
      alert.scrollIntoView({ block: "nearest" });
    }),
  );
});

document.addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  if (!button) return;
  const { dataset } = button;
  if (dataset.send) busy(button, () => send(button, dataset.body && JSON.parse(dataset.body)));
  if ("print" in dataset) print();
  if ("close" in dataset) button.closest("dialog").close();
  if ("more" in dataset) {
    $(":scope > [hidden]", button.parentElement).hidden = false;
    button.hidden = !$(":scope > [hidden]", button.parentElement);
  }
});

document.addEventListener("input", ({ target }) => target.form?.setAttribute("data-unsaved", ""));

// On a phone the tabs scroll sideways.
$(".tabs [aria-current]")?.scrollIntoView({ block: "nearest", inline: "center" });
watchPending();
