"""A seat's change in each system, as sums that a player can follow."""
