"""The command line: `main` chooses a command, each command is a module, and the rest is what they share."""
