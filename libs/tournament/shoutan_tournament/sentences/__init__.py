"""The facts in plain Chinese, honest about what is not known. Answers, prompts and pages all use these."""

from shoutan_tournament.sentences.games import moment, pairing, results, who
from shoutan_tournament.sentences.promotion import promotion_line, prospect
from shoutan_tournament.sentences.ranks import ranking, standing

__all__ = ["moment", "pairing", "promotion_line", "prospect", "ranking", "results", "standing", "who"]
