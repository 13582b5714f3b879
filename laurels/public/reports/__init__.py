"""What visitors can send to the organisers without an account."""
