"""Where a league's announcements go, and how each delivery fared."""
