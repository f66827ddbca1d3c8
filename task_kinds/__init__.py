"""The kinds of task. Each has a folder here, and a line in the setting `TASK_KINDS`."""
