"""Telling a chat channel or a program what happens in a league."""
