"""One module for each subcommand. Each has `run(options)`, which returns the exit status."""
