"""Faults in how cores share memory. Cores write what they do in a ledger, and the host replays it."""
