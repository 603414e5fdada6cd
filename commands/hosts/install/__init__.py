"""What every host's installer is built from, and the code that carries out its plan."""
