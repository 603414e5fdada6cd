"""Playing a history in a throwaway store, to see what the product would have done for it."""
