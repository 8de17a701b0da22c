"""The demo groups' rules, as its rulebook states them."""

from typing import Any

from shoutan.api import Api


def _by_share(name: str, percent: int, award: str) -> dict[str, Any]:
    promotion = {"tiers": [{"award": award, "percent": percent}], "rounding": "half_up"}
    return {"name": name, "fee": 160, "rounds": 7, "ranking": ["total_score"], "promotion": promotion}


GROUPS = [
    {
        "name": "10-9级组",
        "fee": 100,
        "rounds": 6,
        "ranking": ["points", "opponent_points", "progressive_points"],
        "promotion": {"tiers": [{"award": "升2级", "min_wins": 5}, {"award": "升1级", "min_wins": 3}]},
    },
    _by_share("定段组", 30, "定为1段"),
    _by_share("1段组", 25, "升为2段"),
]


def set_rules(api: Api, tournament_id: str) -> None:
    for group in GROUPS:
        api.put(f"/api/admin/tournaments/{tournament_id}/groups", json=group | {"scoring": {"win": 2}})
