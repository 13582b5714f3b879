"""A game or an event as plain values: its places, its faults, and what it may repeat."""
