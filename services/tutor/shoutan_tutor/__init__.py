"""The tutor: lessons, practice, diagnosis and plans."""
