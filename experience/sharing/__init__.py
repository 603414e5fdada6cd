"""Lessons that travel with a repository, one file each. Git moves them; each person still approves for themselves."""
