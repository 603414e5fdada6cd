"""The agent's way to an article. Its workers read chunks and hand in cards; everything that can be checked is ours."""
