"""Agreement, disputes and effort, from plain values. No Django."""
