"""The log of changes, undoing one, and erasing a name from all of it."""
