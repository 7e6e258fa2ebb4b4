"""Bots that users bring: Python files, and networks."""
