name: screen-control-training
channels:
  - conda-forge
dependencies:
  - python=3.12
  - pytorch-cpu=2.10
  - onnx=1.21
  - numpy=2.5
  - pillow=12.3
  - freetype-py=2.5
  - uharfbuzz=0.53
  - ruff
  - mypy
