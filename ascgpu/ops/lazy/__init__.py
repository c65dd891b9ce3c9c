"""Lazy tensors. An operator's function runs on them once for each layout, and what it did is scheduled.

Arithmetic, movement and folds only build expressions, so that they fuse into as few sweeps as they can.
"""
