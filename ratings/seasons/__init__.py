"""Season tables, honours and rolling over."""
