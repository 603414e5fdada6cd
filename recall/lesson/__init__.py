"""A lesson in the form in which it is indexed and scored."""
