"""Copying the whole site to one file and back, on either database and across releases."""
