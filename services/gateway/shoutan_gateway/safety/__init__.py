"""Rate limits, the screening of questions, and the admin's controls."""
