"""An event's placings and rounds, and how its games gave each entrant their place."""
