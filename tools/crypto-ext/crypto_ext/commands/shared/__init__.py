"""What several subcommands have in common. None of them imports another."""
