from shoutan_testing.assistant import Visit


async def test_listing_reopening_rating_and_deleting(system):
    visit = await Visit.begin(system)
    parent, path = visit.parent, f"/api/conversations/{visit.conversation}"
    empty = await parent.open_conversation(visit.tournament)
    answers = [await visit.ask(question) for question in ("林知远对谁", "他几分", "沈宁呢")]

    listed = await parent.ok("GET", "/api/conversations")
    assert [(each["id"], each["title"]) for each in listed] == [
        (visit.conversation, "林知远对谁"),
        (empty, None),
    ]
    await parent.ok("PUT", f"/api/turns/{answers[1][0].data['id']}/rating", json={"rating": "down"})
    [turn] = (await parent.ok("GET", path, params={"before": 3, "limit": 1}))["turns"]
    assert (turn["question"], turn["rating"], turn["ai_label"]) == ("他几分", "down", None)
    assert (turn["answer"], turn["cards"]) == (answers[1].text, answers[1].all("card"))

    await parent.ok("DELETE", path)
    assert (await parent.get(path)).status_code == 404
    assert (await parent.get(f"/api/turns/{turn['id']}/events")).status_code == 404


async def test_another_users_conversation_and_turn_are_not_found(system):
    visit = await Visit.begin(system)
    key = {"Idempotency-Key": "k"}
    turn = f"/api/turns/{(await visit.ask('你好', headers=key))[0].data['id']}"
    other, conversation = await system.guest(), f"/api/conversations/{visit.conversation}"
    responses = [
        await other.get(conversation),
        await other.delete(conversation),
        await other.post(f"{conversation}/messages", json={"content": "你好"}),
        await other.post(f"{conversation}/messages", json={"content": "你好"}, headers=key),
        await other.get(f"{turn}/events"),
        await other.post(f"{turn}/stop"),
        await other.put(f"{turn}/rating", json={"rating": "up"}),
    ]
    assert {response.status_code for response in responses} == {404}
    assert await other.ok("GET", "/api/conversations") == []
    assert len(await visit.turns()) == 1
