# Snakemake looks here, beside the Snakefile, for the defaults of every run.

# Not `code`: editing or reinstalling reruns nothing. A rule's `job` param holds the version of its method.
rerun-triggers: [mtime, params, input]
# A killed run goes on without --rerun-incomplete or --unlock. The workflow
# holds its own lock on the results folder, which dies with its process.
rerun-incomplete: true
nolock: true
# Starting a solver for each choice of jobs costs more than it saves.
scheduler: greedy
