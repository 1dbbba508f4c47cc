"""The rules' input and param functions, a module for each rule file. Each takes the job's wildcards.

They run while Snakemake builds the DAG, so they import nothing heavy and touch no network.
"""
