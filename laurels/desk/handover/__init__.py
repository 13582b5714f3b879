"""Handing an event over: staff's side of it, and the pages that its link opens."""
