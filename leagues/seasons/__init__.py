"""Which season holds a day, changing seasons' dates and rules, and the season that follows."""
