"""Step through clustering algorithms: the picture, the pseudocode and the arithmetic."""
