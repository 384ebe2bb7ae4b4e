# Everything that `./run` installs into .deps/. Conda and mamba read this file too.
name: rozen
channels:
  - conda-forge
dependencies:
  # The library and the program
  - libzenohc=1.7.2
  - cli11=2.7.2
  - fmt=12.2.0
  - ftxui=6.1.9
  - inja=3.5.0
  - libdeflate=1.26
  - libjpeg-turbo=3.2.0
  - libmd=1.1.0
  - libpng=1.6.59
  - libsqlite=3.54.1
  - lz4-c=1.10.0
  - nlohmann_json=3.12.0
  - xxhash=0.8.3
  - yaml=0.2.5
  - zstd=1.5.7
  # Build
  - ccache=4.14
  - cmake=4.4.4
  - ninja=1.13.2
  - pkg-config=0.29.2
  # Tests and benchmarks
  - benchmark=1.9.5
  - fast-cdr=1.1.1
  - gtest=1.17.0  # The newest that rapidcheck takes
  - nodejs=26.10.0
  - rapidcheck=2023.4.13
  - zsh=5.9
  - python=3.15.1
  - pip=26.2.1
  # Lint
  - clang-22=22.1.0
  - clang-tools=22.1.0
  - shellcheck=0.11.0
  - pip:
      - eclipse-zenoh==1.10.2
      - mcap==1.7.0
      - mcap-ros2-support==0.7.0
      - mcp==2.4.1
      - mypy==2.5.0
      - nanobind==3.1.0
      - numpy==2.6.0
      - pillow==13.1.0
      - pyte==0.8.2
      - pytest==9.2.0
      - pytest-xdist==3.9.0
      - pyyaml==6.0.5
      - rosbags==0.11.11
      - ruff==0.17.8
      - types-pyyaml==6.0.12.20261230
      - xxhash==4.1.0
      - zenoh-ros2-sdk==0.1.8
