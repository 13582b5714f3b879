"""A league's settings, for the desk and the commands alike."""
