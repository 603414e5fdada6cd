"""What changed between a failure and its pass, and which of that was the fix."""
