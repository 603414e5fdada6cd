"""What runs when a host calls `experience hook`."""
