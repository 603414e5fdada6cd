"""What counts as a lesson. Pure rules over a trace: no files, no clock, no store."""
