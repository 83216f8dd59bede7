"""What everything else stands on: geometry, pixels, errors, limits, files and kernels."""
