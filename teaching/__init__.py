"""Predictions, lessons, exercises, marking and reports."""
