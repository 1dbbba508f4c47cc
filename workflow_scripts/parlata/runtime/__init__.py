"""What a running job needs: its entry point, its GPU, progress bars and helper processes."""
