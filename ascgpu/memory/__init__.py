"""Global memory, the users' arrays that stand in for it, and the pool that local memories are cut from."""
