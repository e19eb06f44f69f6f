"""What every layer needs: deadlines, settings, workers, interrupts, files and errors."""
