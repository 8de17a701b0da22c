"""A round of a made-up Swiss."""

from dataclasses import dataclass

SURNAMES = (
    "王李张刘陈杨黄赵吴周徐孙马朱胡郭何林罗高郑梁谢宋唐许韩邓冯曹彭曾肖田董"
    "潘袁蔡蒋余于杜叶程魏苏吕丁任卢姚沈钟姜崔谭陆范汪廖"
)
GIVEN = (
    "子梓宇浩昊皓泽轩睿瑞博涵晗妍研琪淇祺悦彤桐霖诺一亦奕弈辰晨宸思嘉佳俊骏"
    "铭茗瑶遥欣馨怡熙曦煜昱墨默然冉杰凯楷乐天雨语萱暄懿鑫淼小文"
)
TEAMS = (
    "青松棋院", "星位围棋", "市少年宫", "个人", "黑白间道场", "小飞棋社", "云子少儿围棋",
    "弈秋学堂", "实验二小", "实验三小", "天元围棋俱乐部",
)  # fmt: skip
GROUPS = ("定段组", "1段组", "2段组", "3升4段组", "5级组", "10级组", "A组", "无级组")


@dataclass(frozen=True)
class Seat:
    number: str
    name: str
    team: str
    points: int
    earlier_points: int  # Before the round before.


@dataclass
class Round:
    group: str
    number: int
    games: list[tuple[int, Seat, Seat | None]]

    @property
    def seats(self):
        return [seat for _, *pair in self.games for seat in pair if seat]


def make_round(rng, boards):
    """Some names are repeated or differ by one character, as in a real group."""
    number, names = rng.randint(2, 7), []
    for _ in range(2 * boards - rng.randint(0, 1)):
        name = rng.choice(SURNAMES) + "".join(rng.choices(GIVEN, k=rng.choice((1, 2, 2))))
        if names and rng.random() < 0.06:
            name = rng.choice(names)
            name = rng.choice((name, name[:-1] + rng.choice(GIVEN)))
        names.append(name)
    seats = []
    for index, name in enumerate(names, start=rng.choice((1, 1, 101))):
        earlier = sum(rng.choice((0, 2)) for _ in range(number - 2))
        seats.append(Seat(str(index), name, rng.choice(TEAMS), earlier + rng.choice((0, 2)), earlier))
    seats = [*sorted(seats, key=lambda seat: (-seat.points, rng.random())), None]
    return Round(rng.choice(GROUPS), number, [(i + 1, *seats[2 * i : 2 * i + 2]) for i in range(boards)])
