"""What counts as a lesson. Pure: no files, no clock, nothing else of ours.

A call goes through these modules, in this order:

    Did it fail?          results, outputs
    With what?            symptom, causes, goals
    Was the goal reached? links, pursuit, episodes
    What was the fix?     changes, arguments, differences, deeds, files, fix
    How is it worded?     distil, titles, gist, steps, identity
    Is it kept?           rules, proof (G2 to G4), safety (G5), quality and slips (G7)
    Did it help, later?   advice, outcome

`trace` is what a transcript's reader gives us, and `shell`, `runs` and `roles` are how we see a command line.
"""

OUR_TAG = "experience-lessons"
"""The tag round all that we inject. It is how our own text is known again in a transcript."""

RULES_VERSION = 2
"""Raise it when a failure would get another fingerprint. Stored lessons are then given theirs anew."""
