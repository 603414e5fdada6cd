"""A prompt, an output or a planned action in the form in which it is scored."""
