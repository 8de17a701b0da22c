"""The console's login, and referees."""
