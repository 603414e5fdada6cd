"""What kind of thing a call, a failure or a message is."""
