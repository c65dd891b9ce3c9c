"""`ascgpu demo`, and the workloads that it shares with the benchmarks."""
