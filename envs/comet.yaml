channels:
  - conda-forge
dependencies:
  - python=3.11
  - pip
  - pip:
      - unbabel-comet==2.2.7
      - torch==2.13.0
      - transformers==4.57.6
      # COMET's torchmetrics imports pkg_resources.
      - setuptools<81
      # Later ones need a newer protobuf than COMET allows.
      - sentencepiece==0.2.1
