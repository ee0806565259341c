"""One module per subcommand: its options, and the printing of what other modules measure."""
