import hashlib


def text_digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()
