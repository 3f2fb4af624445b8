"""The subcommands. Each has a module of its name, with `configure(parser)` and `main(options)`."""
