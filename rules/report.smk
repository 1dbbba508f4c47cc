# The report, and tables for a paper.
