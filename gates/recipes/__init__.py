"""Recipes: what turns in different sessions had in common when they were asked for the same kind of thing."""
