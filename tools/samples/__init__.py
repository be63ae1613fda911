"""Makes the logs in samples/, and records what Spark's History Server says about them."""
