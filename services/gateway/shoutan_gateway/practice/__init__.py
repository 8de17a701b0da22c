"""Exercises, grades, mastery and plans. Each route is one call to the tutor."""
