"""Studies of the entity models. Each gives a row for every run."""
