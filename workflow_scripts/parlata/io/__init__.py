"""The files in which stages meet, and how they are read and written."""
