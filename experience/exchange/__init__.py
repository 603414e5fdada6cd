"""`export` and `import`: the whole store as one JSON document."""
