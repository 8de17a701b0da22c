// Run by test_miniprogram.py, which starts the gateway and describes it in SHOUTAN_TEST.

const assert = require("node:assert/strict");
const { test } = require("node:test");
const { Phone, eventually } = require("./phone.js");

const { url, tournament, codes, answerText, adminToken, sheet } = JSON.parse(process.env.SHOUTAN_TEST);
const QUESTION = "林知远下一轮对谁";

async function visit(options) {
  const phone = new Phone(url, codes);
  const shoutan = phone.client(options);
  const conversation = (await shoutan.openConversation(tournament)).id;
  const events = [];
  const ask = (also = () => {}, question = QUESTION) => {
    return shoutan.ask(conversation, question, (event, answer) => (events.push(event), also(event, answer)));
  };
  const assertWhole = async (answer) => {
    assert.equal((await answer.finished).name, "done");
    assert.equal(answer.text, answerText);
    assert.deepEqual(events.map((event) => event.id), events.map((_, index) => index + 1));
    assert.equal((await shoutan.conversation(conversation)).turns.length, 1);
    assert.equal(phone.listeners.Show.size, 0);
  };
  const streams = () => phone.requests.filter((request) => /messages|events/.test(request.path));
  return { phone, shoutan, events, ask, assertWhole, streams };
}

test("reading needs no login, and errors come in the server's words", async () => {
  const phone = new Phone(url);
  const shoutan = phone.client();
  assert.equal((await shoutan.tournament(tournament)).groups[0].name, "定段组");
  assert.equal((await shoutan.standings(tournament, "定段组")).rows[0].rank, 1);
  await assert.rejects(shoutan.standings(tournament, "没有&的组"), { status: 404, message: /可用组别/ });
  assert.equal(phone.storage.size, 0);
  phone.hide();
  await assert.rejects(shoutan.status(), { status: 0, errMsg: /interrupted/ });
});

test("calls made together share one login, and a dead token is replaced", async () => {
  const phone = new Phone(url, codes);
  const shoutan = phone.client();
  const logins = () => phone.requests.filter((request) => request.path === "/api/auth/wechat").length;
  await Promise.all([shoutan.wallet(), shoutan.follows(), shoutan.conversations()]);
  assert.equal(logins(), 1);
  await shoutan.call("POST", "/api/auth/logout");
  await Promise.all([shoutan.wallet(), shoutan.follows()]);
  assert.equal(logins(), 2);
});

for (const chunkBytes of [1, 7, 65536, 0]) {
  test(`an answer is whole ${chunkBytes ? `in chunks of ${chunkBytes}` : "without chunks"}`, async () => {
    const { phone, events, ask, assertWhole } = await visit();
    phone.chunkBytes = chunkBytes;
    await assertWhole(ask());
    assert.match(events.find((event) => event.name === "card").data.text, /林知远/);
  });
}

test("a silent stall and a broken connection are resumed", async () => {
  const { phone, ask, assertWhole, streams } = await visit({ silenceMs: 1500 });
  phone.faults.push({ afterBytes: 200, then: "stall" }, { afterBytes: 301, then: "fail" });
  await assertWhole(ask());
  assert.deepEqual(streams().slice(0, 3).map((request) => request.method), ["POST", "GET", "GET"]);
});

test("a question whose reply is lost is asked again as the same turn", async () => {
  const { phone, ask, assertWhole, streams } = await visit();
  phone.faults.push({ afterBytes: 0, then: "fail" });
  await assertWhole(ask());
  assert.deepEqual(streams().map((request) => request.method), ["POST", "POST"]);
});

test("in the background it waits, and goes on when the app is shown", async () => {
  const { phone, events, ask, assertWhole, streams } = await visit();
  const answer = ask((event) => event.id === 2 && phone.hide());
  await eventually(() => phone.hidden);
  await new Promise((resolve) => setTimeout(resolve, 700)); // Longer than all its retries would take.
  assert.deepEqual([events.length, streams().length], [2, 1]);
  phone.show();
  await assertWhole(answer);
});

test("it gives up on a network that stays down", async () => {
  const { phone, ask } = await visit();
  phone.faults.push(...Array(20).fill({ afterBytes: 0, then: "fail" }));
  await assert.rejects(ask().finished, { status: 0 });
});

test("a stream's refusal is read from its body, and a dead token is replaced there too", async () => {
  const { shoutan, ask, assertWhole } = await visit();
  await assert.rejects(ask(undefined, " ").finished, { status: 422, message: /不能为空/ });
  await shoutan.call("POST", "/api/auth/logout");
  await assertWhole(ask());
});

test("an answer can be left, taken up again and stopped", async () => {
  const { shoutan, ask } = await visit();
  const left = ask((event, answer) => event.name === "delta" && answer.close(), "请慢慢讲林知远的成绩");
  assert.equal(await left.finished, null);
  const again = shoutan.resume(left.turnId);
  await again.stop();
  assert.equal((await again.finished).data.stopped, true);
  assert.ok(again.text.startsWith(left.text));
});

test("a sheet is uploaded under WeChat's temporary name", async () => {
  const staff = new Phone(url).client({ token: adminToken });
  const draft = await staff.call("POST", "/api/admin/tournaments", { name: "上传赛" });
  const { id } = await staff.upload("/api/admin/imports", sheet, { tournament_id: draft.id, group: undefined, round: 3 });
  await eventually(async () => (await staff.call("GET", `/api/admin/imports/${id}`)).status === "done");
  await assert.rejects(staff.upload("/api/admin/imports", sheet, {}), { status: 422, message: /tournament_id/ });
});
