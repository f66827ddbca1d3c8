from corpus.storage import listing


def stored_names(folder=""):
    folders, names = listing(folder)
    return {f"{folder}{name}" for name in names}.union(*(stored_names(f"{folder}{inner}/") for inner in folders))
