"""Everything that needs no Qt. A package here imports only from lower layers: see docs/architecture.md."""
