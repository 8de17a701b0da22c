"""Who is calling: users, the admin and referees."""
