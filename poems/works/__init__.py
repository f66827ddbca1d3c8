"""Works: the poems that are printings of one text, as Scansion groups them and as people correct that."""
