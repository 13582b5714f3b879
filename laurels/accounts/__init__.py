"""Signing in, invitations and API tokens."""
