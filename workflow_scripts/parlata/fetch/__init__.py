"""Stage 1: bring files and models to this machine. No other stage opens a connection."""
