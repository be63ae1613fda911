"""Use an afterglow history server from PySpark."""
