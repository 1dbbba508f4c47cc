# parlata TARGET --profile THIS_FOLDER, on the login node. Fill in the three names; docs/cluster.md has more.
# The inner quotes keep Snakemake from reading a name as a Python expression.
default-resources:
  slurm_account: # "'my-project'"; leave it blank to use your default account
  slurm_partition: "'cpu'"
  on_gpu_slurm_partition: "'gpu'"
  max_runtime: 1440 # The site's time limit, in minutes.

resources:
  mem_mb: 64000 # The most that one job may ask for.
  gpu: 4 # The most GPUs in use at once. With 0, everything runs in the CPU partition.
cores: 8 # The most for one job.
jobs: 50 # The most jobs in the queue at once.

# Small jobs of one kind wait in the queue together, up to this many.
group-components: {reading: 8, aligning: 8, translating: 8, importing: 8}

executor: slurm
retries: 2
slurm-requeue: true # A job that stops at its time limit, with progress saved, queues itself again.
keep-going: true
latency-wait: 60
local-cores: 2 # For downloads, which run on the login node.
