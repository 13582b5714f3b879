"""Signing in, invitations, players' accounts, API tokens, and who may see a league."""
