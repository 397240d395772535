"""The `mathviz` command, with one module for each subcommand."""
