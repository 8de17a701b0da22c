"""Questions to the tutor, typed or photographed."""
