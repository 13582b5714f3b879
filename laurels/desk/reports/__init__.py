"""The queue of mistakes reported and games submitted by visitors."""
