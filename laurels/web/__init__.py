"""What the public pages, the desk and the API share."""
