"""Each module is one `./run bench NAME`; its `run(scratch, arguments)` returns figures with a `ratio`."""
