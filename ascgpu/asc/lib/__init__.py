"""What PyAsc gives the host: `runtime` for devices and streams, and `host` for tiling."""
