"""The promotion outlook, as it is stored with a group."""

from typing import Literal

from pydantic import BaseModel


class Prospect(BaseModel):
    status: Literal["certain", "impossible", "open"]
    chances: list[float] = []  # Where open: the estimated chance after 0, 1, 2… further wins.


class Outlook(BaseModel):
    prospects: dict[str, Prospect]  # By player's number.
