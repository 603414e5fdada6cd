"""What a failed call's problem is: a cause and the thing that it blames, free of the occasion's operands."""
