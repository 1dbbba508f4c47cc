"""Sheets that people fill in."""

ID = "id"  # The heading of the column that ties a row to what was sent.
TITLE = "rows"  # The worksheet that is filled in.
