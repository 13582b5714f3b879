"""Checking a reading against the rest of the file."""
