"""An event's placings from its games: the organiser's choices, the standings, and keeping them up to date."""
