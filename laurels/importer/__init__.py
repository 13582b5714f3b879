"""One pipeline for the page and the command: read, match names, check, compare with the league, report, commit."""
