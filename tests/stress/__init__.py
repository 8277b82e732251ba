"""Random actions in the real window: `python -m tests.stress --help`."""
