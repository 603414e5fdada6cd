"""What a person is shown in order to decide, and what an agent may ask them to decide on."""
