"""Handing one event to its organiser: a link that needs no account, and the results that arrive through it."""
