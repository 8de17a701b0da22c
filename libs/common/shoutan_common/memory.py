"""How much of a conversation a model sees. A turn is two messages: a question and its answer."""

WINDOW_TURNS = 10  # The most that a prompt holds, after the summary.
KEPT_TURNS = 3  # Never folded into the summary.
FOLD_AT_TURNS = 7  # Early enough for the summary to be ready before a turn leaves the window.
SUMMARY_CHARACTERS = 500
