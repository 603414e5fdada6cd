"""Whether an injected lesson was followed, and whether that helped."""
