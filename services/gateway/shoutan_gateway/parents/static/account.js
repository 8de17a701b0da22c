import { api, session } from "../pages/api.js";
import { $, busy, h, load, moment, onSubmit, toast } from "../pages/dom.js";

const KINDS = { welcome: "新用户赠送", turn: "AI 问答", grant: "主办方赠送", refund: "退还", top_up: "充值" };
const LATEST = 30;

function show() {
  $("#member").hidden = !session.token;
  $("#stranger").hidden = Boolean(session.token);
  $("#recovery-code").hidden = true;
  if (session.token) return load($("#wallet"), wallet);
}

async function wallet() {
  const { user_id, balance, reserved, entries } = await api("GET", "/api/wallet");
  $("#user-id").textContent = user_id;
  const held = reserved > 0 && h("small", {}, ` 其中 ${reserved} 暂扣，回答结束后结算`);
  const older = entries.slice(LATEST);
  return [
    h("dl", { class: "stats" }, h("div", {}, h("dt", {}, "金币余额"), h("dd", { id: "balance" }, balance, held))),
    statement(entries.slice(0, LATEST)),
    older.length > 0 && h("details", {}, h("summary", {}, "更早的记录"), statement(older)),
  ];
}

function statement(entries) {
  const line = ({ kind, note, amount, created_at }) =>
    h(
      "li",
      {},
      h("span", {}, KINDS[kind], note && ` · ${note}`, h("br"), h("small", {}, moment(created_at))),
      h("strong", { class: amount > 0 && "gain" }, amount > 0 ? `+${amount}` : amount),
    );
  return h("ul", { class: "list" }, entries.map(line));
}

function onTap(id, action) {
  $(id).onclick = () => busy($(id), action);
}

onTap("#join", async () => {
  await api("GET", "/api/account");
  await show();
});

onSubmit($("#top-up"), async (fields) => {
  const { coins } = await api("POST", "/api/wallet/top-up", fields);
  $("#top-up").reset();
  toast(`已充入 ${coins} 金币`);
  await show();
});

onTap("#new-code", async () => {
  const { recovery_code } = await api("POST", "/api/account/recovery-code");
  Object.assign($("#recovery-code"), { textContent: recovery_code, hidden: false });
});

onSubmit($("#recover"), async (fields) => {
  if (session.token && !confirm("这台设备现在的账号会退出；没有它的恢复码就找不回来。继续吗？")) return;
  session.token = (await api("POST", "/api/auth/recover", fields, { guest: false })).token;
  $("#recover").reset();
  toast("账号已找回");
  await show();
});

onTap("#delete", async () => {
  if (!confirm("注销后，问答和学习记录会全部删除，剩余金币作废，不能恢复。确定注销吗？")) return;
  await api("DELETE", "/api/account");
  localStorage.clear();
  toast("账号已注销");
  await show();
});

show();
