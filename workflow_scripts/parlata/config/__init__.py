"""The one description of the config. Cheap to import, since every Snakemake start reads it."""
