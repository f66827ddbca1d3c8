"""Using a project's authority list: guesses, merges and splits, files, like mentions and outside lists."""
