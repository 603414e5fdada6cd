"""`reflect`: evidence for the user's own agent, and the checks on what it then proposes. We call no model."""
