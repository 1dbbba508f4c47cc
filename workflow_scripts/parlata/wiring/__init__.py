"""What the rules need while Snakemake builds the DAG: no heavy imports, no network, no writing."""
