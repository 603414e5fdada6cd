"""From words to a verb, and from its reply to text: for the terminal, the chat command and the review page."""
