"""The window: thin views over a study."""
