# Sheets for native speakers.
