"""The `parlata` command."""
