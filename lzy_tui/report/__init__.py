"""What the screens and the subcommands say about a study."""
