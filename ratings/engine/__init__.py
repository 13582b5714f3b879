"""The replay, and the packed records that it stores."""
