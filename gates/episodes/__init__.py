"""From a stream of calls to episodes: a failure, its retries, and the pass that ends it."""
