"""Figures worked out when asked for: rivals, win rates, forecasts and what-if."""
