"""Times are stored in UTC, and shown and counted in days as in China."""

from datetime import timedelta, timezone

BEIJING = timezone(timedelta(hours=8))
