"""Process mining over sequences of activities. Pure: `experience.analysis.sequences` supplies the sequences."""
