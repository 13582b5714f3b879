"""Long work that the worker does."""
