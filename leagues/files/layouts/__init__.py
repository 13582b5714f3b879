"""The ways in which results are laid out in a file, and reading each."""
