"""Measures afterglow beside Spark's History Server, on the same logs."""
