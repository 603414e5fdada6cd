"""Speed, memory and quality, measured on the installed product. Run them with `python -m benchmarks`."""
