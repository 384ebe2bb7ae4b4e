# What `./run` installs if the machine has no `go` or no `cargo`: conda-forge's newest. That Go then
# fetches the one that go.mod asks for.
name: rozen-toolchains
channels:
  - conda-forge
dependencies:
  - go-nocgo=1.26.3
  - rust=1.96.0
