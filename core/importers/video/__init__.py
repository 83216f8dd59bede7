"""Videos as documents: which moments are sampled, and the frames that are made of them."""
