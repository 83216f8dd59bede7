"""`python -m tests.training` fetches the art and refits core/analysis/slicing/weights.json."""
