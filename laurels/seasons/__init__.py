"""Previews of a rollover or of new rules, for the desk and the command."""
