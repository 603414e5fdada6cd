"""Words: how a text is cut into terms, and what each term is worth."""
