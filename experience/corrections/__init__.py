"""Corrections: lessons that a person had to spell out."""
