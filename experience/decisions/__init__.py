"""What follows from a decision on a lesson, beyond its own status."""
