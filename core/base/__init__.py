"""What every other package uses: geometry, files, errors, limits, progress, threads and kernel compilation."""
