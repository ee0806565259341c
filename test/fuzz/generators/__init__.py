"""What writes the source of a program. test/mutants relies on what each seed gives."""
