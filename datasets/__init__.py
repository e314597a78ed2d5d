"""Readers for users' tables, their preparation, and the bundled data."""
