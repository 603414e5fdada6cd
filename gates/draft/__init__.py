"""From a fix to the draft of a lesson: its title, steps and fingerprint."""
