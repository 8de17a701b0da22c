// The example app's scripts, driven as a parent would drive its pages.

const assert = require("node:assert/strict");
const fs = require("node:fs");
const { test } = require("node:test");
const { APP, Phone, eventually } = require("./phone.js");

const { url, codes, answerText } = JSON.parse(process.env.SHOUTAN_TEST);

test("a parent finds a child, subscribes and asks", async () => {
  const phone = new Phone(url, codes);
  const [{ id }] = (await phone.navigate("/pages/tournaments/tournaments")).data.tournaments;
  const search = await phone.navigate(`/pages/players/players?tournament=${id}`);
  await search.search({ detail: { value: "lzy" } });
  const address = search.data.players.find((player) => player.name === "林知远").url;

  const child = await phone.navigate(address);
  assert.equal(child.data.game.round, 5);
  if (child.data.templateId) {
    await phone.tap(() => child.subscribe());
    await phone.tap(() => child.subscribe());
    phone.subscribeAnswer = "reject";
    await phone.tap(() => child.subscribe());
    assert.equal(phone.toasts.length, 1);
    const reopened = await phone.navigate(address);
    assert.equal(reopened.data.grants, 2);
    await reopened.unfollow();
    assert.deepEqual([reopened.data.error, (await phone.navigate(address)).data.followId], ["", null]);
  }
  assert.equal(Boolean(child.data.templateId), phone.requests.some(({ path }) => path === "/api/auth/wechat"));

  const chat = await phone.navigate(`/pages/chat/chat?tournament=${id}`);
  await chat.send({ detail: { value: "林知远下一轮对谁" } });
  assert.equal(chat.data.turns[0].answer, answerText);
  assert.match(chat.data.turns[0].cards[0].text, /林知远/);
  assert.ok(chat.data.turns[0].ai_label);

  chat.send({ detail: { value: "请慢慢讲" } });
  await eventually(() => chat.data.turns[1].answer);
  chat.onUnload();
  const back = await phone.navigate(`/pages/chat/chat?tournament=${id}`);
  assert.equal(back.data.turns[0].answer, answerText);
  await eventually(() => back.data.turns[1].answer);
  await back.stop();
  await eventually(() => !back.data.running);
});

test("a page says so when the server is out of reach", async () => {
  const phone = new Phone(url);
  phone.hide();
  assert.match((await phone.navigate("/pages/tournaments/tournaments")).data.error, /连不上/);
});

test("every handler that the markup names exists", async () => {
  const phone = new Phone(url);
  phone.hide();
  for (const route of require(`${APP}/app.json`).pages) {
    const page = await phone.navigate(route);
    for (const [, handler] of fs.readFileSync(`${APP}/${route}.wxml`, "utf8").matchAll(/bind\w+="(\w+)"/g)) {
      assert.equal(typeof page[handler], "function", `${route}: ${handler}`);
    }
  }
});
