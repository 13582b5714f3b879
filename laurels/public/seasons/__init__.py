"""Seasons and events, as players see them."""
