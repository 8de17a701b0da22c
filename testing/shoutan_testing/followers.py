"""WeChat users who follow players, and the sheets that they wait for."""

TEMPLATE = "round-is-out"
KEYS = ("thing1", "thing2", "thing3")


def round_sheet(number, *games, names=None, group="1段组"):
    """Each game is (black, white) or (black, white, result), by players' numbers. A bye has no white."""

    def seat(player):
        return f"{player},{(names or {}).get(player, f'棋手{player}')}" if player else ",轮空"

    lines = [f"{group} 第{number}轮对阵表", "台号,黑方编号,黑方姓名,成绩,白方编号,白方姓名"]
    for board, (black, white, *result) in enumerate(games, 1):
        lines.append(f"{board},{seat(black)},{''.join(result)},{seat(white)}")
    return f"round{number}.csv", "\n".join(lines).encode()


async def log_in(client, wechat, openid):
    """Gives the user's header."""
    token = (await client.ok("POST", "/api/auth/wechat", json={"code": wechat.login(openid)}))["token"]
    return {"Authorization": f"Bearer {token}"}


async def tap(client, wechat, openid, headers, tournament, number, group="1段组"):
    """Accept one message about a player: WeChat counts it, and the mini-program reports it."""
    wechat.grants[openid, TEMPLATE] += 1
    body = {"tournament_id": tournament, "group": group, "number": str(number), "accepted": True}
    return await client.ok("POST", "/api/follows", json=body, headers=headers)
