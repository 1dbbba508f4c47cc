# parlata TARGET --profile THIS_FOLDER, on a machine with NVIDIA cards. Each card runs one job at a time.
resources:
  gpu: 1 # How many cards to use.
cores: all
