"""What any program needs: errors, limits, a cache, processes, progress, the terminal and safe writing."""
