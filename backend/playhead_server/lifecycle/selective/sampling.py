from hashlib import blake2b
from uuid import UUID


def is_sampled(conversation_id: UUID, share: float) -> bool:
    """The same every time, and whatever is in one share is in every larger one."""
    return int.from_bytes(blake2b(conversation_id.bytes, digest_size=6).digest()) < share * 2**48
