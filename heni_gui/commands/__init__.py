"""The subcommands of `heni`. None of them needs Qt."""
