"""Small programs on other people's stacks, for the interop tests and the benchmarks."""
