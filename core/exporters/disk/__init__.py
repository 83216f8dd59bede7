"""What an export may replace or remove on disk, and where it may write."""
