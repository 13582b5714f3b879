"""Players, boards and factions: matching, searching, renaming, duplicates and merging."""
