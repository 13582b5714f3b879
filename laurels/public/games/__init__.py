"""The pages that explain: games, head to head, what if, forecasts, boards, factions and how ranking works."""
