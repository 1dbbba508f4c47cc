"""What a config implies: its corpora, shards, models and scored systems. Nothing here knows Snakemake."""
