"""Spark jobs whose true ending is known, and the score of afterglow's diagnosis on their logs."""
