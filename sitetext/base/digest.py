"""Short digests that stay the same from run to run, as hash() does not."""

from hashlib import blake2b


def digest(data: bytes) -> str:
    return blake2b(data, digest_size=16).hexdigest()


def fingerprint(*values: object) -> str:
    """Of plain values, and of dataclasses made of them."""
    return digest(repr(values).encode())


def text_key(text: str) -> int:
    """Fits an SQLite integer key."""
    return int.from_bytes(blake2b(text.encode(), digest_size=8).digest(), signed=True)
