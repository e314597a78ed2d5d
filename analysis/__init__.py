"""What starts runs and judges them: scores, choosing k, starts, comparison, conformance."""
