"""Keeps a server under mixed load and faults for a long time, and checks every answer."""
