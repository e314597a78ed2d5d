"""A live class over SSH."""
