"""How well a lesson and a query match."""
