"""Players' accounts: joining, signing in, their own page, and logging games. None of it is ever cached."""
