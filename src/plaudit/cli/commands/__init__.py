"""One module a command. Each defines `command`: a function for Typer, or a Typer app of subcommands.

Every module is imported at start-up, so each imports heavy libraries inside its function.
"""
