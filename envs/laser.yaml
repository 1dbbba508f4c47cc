channels:
  - conda-forge
dependencies:
  - python=3.10
  - fairseq=0.12.3
  - pytorch-cpu=2.10
  - torchaudio=2.10
  - requests
  - pip=24.0
  - pip:
      # Without this pin, pip replaces conda's torch with a CUDA build.
      - torch==2.10.0
      - laser-encoders==0.0.2
