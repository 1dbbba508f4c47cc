# Recipes that every config can name under `models`. Keys: config/README.md.

# A small Transformer from scratch, for machines without a GPU.
small:
  stages:
    - {copy_lesson: 0.15, copy_task: 0.25, epochs: 20, max_steps: 4000, batch_tokens: 1000}
