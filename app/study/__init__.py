"""A study and its analysis, shared by the window and the command line."""
