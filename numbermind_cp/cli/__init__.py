"""The `numbermind` command: arguments, rendering and exit codes."""
