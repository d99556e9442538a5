"""Builds the program for people who have no Python, and checks it: `python -m tests.bundle`."""
