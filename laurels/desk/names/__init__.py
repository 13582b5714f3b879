"""Staff pages for players, boards and factions."""
