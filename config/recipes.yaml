# Recipes that every config can name under `models`. Keys: config/README.md.

# A small Transformer from scratch, for machines without a GPU.
small:
  stages:
    - {copy_task: 0.5, epochs: 30, max_steps: 3000}
