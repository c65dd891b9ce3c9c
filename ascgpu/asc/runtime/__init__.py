"""PyAsc's `asc.runtime`, which holds `config`."""
