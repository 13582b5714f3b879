"""What visitors and players send in: mistakes, submitted games, and games logged with an account."""
