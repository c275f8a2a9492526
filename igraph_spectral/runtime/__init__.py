"""What every layer needs: argument checks, compilation, threads, progress and memory limits."""
