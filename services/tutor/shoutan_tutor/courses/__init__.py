"""From a teacher's folder to the database. Start at `importing.py`."""
