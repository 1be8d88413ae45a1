"""Furnished houses, a new one for each seed."""
