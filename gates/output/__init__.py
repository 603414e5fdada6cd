"""What a call's output says: whether it failed, its telling line, and the kind of trouble."""
