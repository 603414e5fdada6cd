"""Where an agent wastes its time: signals, SQL and process mining over transcripts. `History` is the way in."""
