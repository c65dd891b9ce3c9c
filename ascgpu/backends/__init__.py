"""The ways of running a program: interpreted on NumPy, or compiled for the host or for CUDA."""
