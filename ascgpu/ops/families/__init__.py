"""The operators, a family to a file. Each is a function on lazy tensors, marked with its table entry."""
