"""One module per subcommand: its docstring is the help, `configure` adds its arguments and
`run` does the job. They import libraries only inside `run`, so that help appears at once."""
