"""What a stop is: a pattern for the commands or edits that should not run."""
