"""Fault checks. Each is written once, as IR, so that every backend gives the same finding."""
