"""Corrections: lessons that a person had to spell out, and the file that other tools share them through."""

from experience.corrections.sync import scrub, take_in

__all__ = ["scrub", "take_in"]
