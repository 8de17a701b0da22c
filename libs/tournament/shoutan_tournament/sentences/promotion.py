from shoutan_tournament.views import GroupView, PlayerView


def promotion_line(group: GroupView) -> str:
    text = group.rules.promotion_text
    return f"{group.name}的升段升级办法：{text}" if text else f"{group.name}还没有录入升段升级办法。"


def prospect(player: PlayerView) -> str:
    return f"{player.name}在官方晋升名单上。" if player.promotion else promotion_line(player.group)
