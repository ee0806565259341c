"""AES-like and SM4-like rounds, composed from random choices of spelling."""
