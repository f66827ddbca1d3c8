"""Background work. The job table says what is to be done; the broker only wakes the workers."""
