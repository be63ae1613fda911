"""Keeps the manual true to the program: writes its tables, and runs its examples."""
