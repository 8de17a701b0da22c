"""Simulated pictures of pairing sheets, with the truth beside them. Every name is made up."""

import random
from dataclasses import dataclass

from shoutan_testing.drawn.camera import DAMAGE, capture
from shoutan_testing.drawn.rounds import Round, make_round
from shoutan_testing.drawn.sheets import FONTS, LAYOUTS, RULINGS, draw_sheet


@dataclass
class Drawn:
    content: bytes
    truth: Round
    layout: str
    damage: str


def draw(seed, *, boards=None, layout=None, ruling=None, damage=None):
    """What is not given is chosen by the seed."""
    rng = random.Random(seed)
    layout, ruling = layout or rng.choice(list(LAYOUTS)), ruling or rng.choices(RULINGS, (6, 2, 1, 1))[0]
    damage, font = damage or rng.choice(list(DAMAGE)), rng.choice(FONTS)
    boards = boards or rng.randint(6, 90 if damage == "screenshot" else 34)
    truth = make_round(rng, boards)
    content = capture(rng, draw_sheet(rng, truth, layout, ruling, font), damage)
    return Drawn(content, truth, layout, damage)
