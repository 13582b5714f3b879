"""Mistakes reported and games submitted by visitors."""
