"""What counts as a lesson. Pure: no files, no clock, nothing else of ours.

A call goes through these packages, in this order:

    Did it fail, and with what?   output
    Which problem is that?        problems
    Was the goal reached later?   episodes
    What changed in between?      fix
    How is that put into words?   draft
    Is it kept?                   rules
    Would it stop a command?      stops
    Did it help, later?           outcome

`trace` is what a transcript's reader gives us, and `shell` is how we see a command line. `correction` hears a person's
rules, and `redaction` takes out secrets.
"""

OUR_TAG = "experience-lessons"
"""The tag round all that we inject. It is how our own text is known again in a transcript."""

RULES_VERSION = 2
"""Raise it when a failure would get another fingerprint. Stored lessons are then given theirs anew."""
