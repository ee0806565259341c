"""The operations of the suite public-key on Python's integers, by their textbook definitions.

Each takes a key and an input as the driver does, and returns the result, or None to refuse.
"""

# RFC 6979, A.2.1.
P = int(
    "86f5ca03dcfeb225063ff830a0c769b9dd9d6153ad91d7ce27f787c43278b447"
    "e6533b86b18bed6e8a48b784a14c252c5be0dbf60b86d6385bd2f12fb763ed88"
    "73abfd3f5ba2e0a8c0a59082eac056935e529daf7c610467899c77adedfc846c"
    "881870b7b19b2b58f9be0521a17002e3bdd6b86685ee90b3d9a1b02b782b1779",
    16,
)
Q = 0x996F967F6C8E388D9E28D01E205FBA957A5698B1
G = int(
    "07b0f92546150b62514bb771e2a0c0ce387f03bda6c56b505209ff25fd3c133d"
    "89bbcd97e904e09114d9a7defdeadfc9078ea544d2e401aeecc40bb9fbbf78fd"
    "87995a10a1c27cb7789b594ba7efb5c4326a9fe59a070e136db77175464adca4"
    "17be5dce2f40d10a46a3a3943f26ab7fd9c0398ff8c76ee0a56826a8a88f1dbd",
    16,
)

# B-163. The point at infinity is None.
POLYNOMIAL = 1 << 163 | 0b11001001
B = 0x20A601907B8C953CA1481EB10512F78744A3205FD
BASE = 0x3F0EBA16286A2D57EA0991168D4994637E8343E36, 0xD51FBC6C71A0094FA2CDD545B11C5C0C797324F1
N = 0x40000000000000000000292FE77E70C12A4234C33


def pack(size, *numbers):
    return b"".join(number.to_bytes(size) for number in numbers)


def unpack(size, data):
    return tuple(int.from_bytes(data[i : i + size]) for i in range(0, len(data), size))


def times(a, b):
    product = 0
    for bit in bin(b)[2:]:
        product = product << 1 ^ (a if bit == "1" else 0)
        product = min(product, product ^ POLYNOMIAL)
    return product


def divide(a, b):
    """By Euclid's algorithm."""
    u, v, inverse, other = b, POLYNOMIAL, 1, 0
    while u != 1:
        if u.bit_length() < v.bit_length():
            u, v, inverse, other = v, u, other, inverse
        shift = u.bit_length() - v.bit_length()
        u, inverse = u ^ v << shift, inverse ^ other << shift
    return times(a, inverse)


def negate(point):
    return point and (point[0], point[0] ^ point[1])


def add(p, q):
    if not p or not q:
        return p or q
    if p == negate(q):
        return None
    (x1, y1), (x2, y2) = p, q
    slope = x1 ^ divide(y1, x1) if p == q else divide(y1 ^ y2, x1 ^ x2)
    x = times(slope, slope) ^ slope ^ x1 ^ x2 ^ 1
    return x, times(slope, x1 ^ x) ^ x ^ y1


def multiply(k, point):
    result = None
    for bit in bin(k)[2:]:
        result = add(add(result, result), point if bit == "1" else None)
    return result


def usable(*points):
    return all(
        0 < x < 1 << 163 and y < 1 << 163 and times(y, y ^ x) == times(times(x, x), x ^ 1) ^ B
        for x, y in points
    )


def within(limit, *numbers):
    return all(0 < number < limit for number in numbers)


def rsa_encrypt(key, data):
    (n, e), m = unpack(128, key), int.from_bytes(data)
    return pack(128, pow(m, e, n)) if m < n else None


def rsa_sign(key, data):
    """Without the Chinese remainder theorem."""
    (p, q, dp, _, _), m = unpack(64, key), int.from_bytes(data)
    d = pow(pow(dp, -1, p - 1), -1, (p - 1) * (q - 1))
    return pack(128, pow(m, d, p * q)) if m < p * q else None


def dh(key, data):
    x, y = int.from_bytes(key), int.from_bytes(data)
    return pack(128, pow(y, x, P)) if within(Q, x) and within(P, y) else None


def elgamal_encrypt(key, data):
    y, k, m = map(int.from_bytes, (key, data[:20], data[20:]))
    valid = within(Q, k) and within(P, y, m)
    return pack(128, pow(G, k, P), m * pow(y, k, P) % P) if valid else None


def elgamal_decrypt(key, data):
    x, (c1, c2) = int.from_bytes(key), unpack(128, data)
    return pack(128, c2 * pow(c1, -x, P) % P) if within(Q, x) and within(P, c1, c2) else None


def _sign(order, commit, key, data):
    x, k, z = map(int.from_bytes, (key, data[:-20], data[-20:]))
    if not within(order, x, k):
        return None
    r = commit(k) % order
    s = (z + x * r) * pow(k, -1, order) % order
    return pack(len(key), r, s) if r and s else None


def _verify(order, commit, data):
    z, (r, s) = int.from_bytes(data[:20]), unpack(len(data[20:]) // 2, data[20:])
    if not within(order, r, s):
        return None
    w = pow(s, -1, order)
    return b"" if commit(z * w % order, r * w % order) % order == r else None


def dsa_sign(key, data):
    return _sign(Q, lambda k: pow(G, k, P), key, data)


def dsa_verify(key, data):
    y = int.from_bytes(key)
    if not within(P, y):
        return None
    return _verify(Q, lambda u1, u2: pow(G, u1, P) * pow(y, u2, P) % P, data)


def _points(*points):
    return b"".join(pack(21, *point) for point in points) if all(points) else None


def ecdh(key, data):
    d, peer = int.from_bytes(key), unpack(21, data)
    return _points(multiply(d, peer)) if within(N, d) and usable(peer) else None


def ec_elgamal_encrypt(key, data):
    public, (k, *m) = unpack(21, key), unpack(21, data)
    if not (within(N, k) and usable(public, m)):
        return None
    return _points(multiply(k, BASE), add(tuple(m), multiply(k, public)))


def ec_elgamal_decrypt(key, data):
    d, c1, c2 = int.from_bytes(key), unpack(21, data[:42]), unpack(21, data[42:])
    if not (within(N, d) and usable(c1, c2)):
        return None
    return _points(add(c2, negate(multiply(d, c1))))


def ecdsa_sign(key, data):
    return _sign(N, lambda k: multiply(k, BASE)[0], key, data)


def ecdsa_verify(key, data):
    def commit(u1, u2):
        point = add(multiply(u1, BASE), multiply(u2, public))
        return point[0] if point else 0

    public = unpack(21, key)
    return _verify(N, commit, data) if usable(public) else None


OPERATIONS = {
    operation.__name__.replace("_", "-"): operation
    for operation in (
        *(rsa_encrypt, rsa_sign, dh, elgamal_encrypt, elgamal_decrypt, dsa_sign, dsa_verify),
        *(ecdh, ec_elgamal_encrypt, ec_elgamal_decrypt, ecdsa_sign, ecdsa_verify),
    )
}


def rsa_keys(rng, e=65537):
    """A public and a private key."""

    def prime():
        while True:
            p = rng.getrandbits(512) | 3 << 510 | 1
            if (p - 1) % e and all(pow(a, p - 1, p) == 1 for a in (2, 3, 5, 7)):
                return p

    p, q = prime(), prime()
    private = pack(64, p, q, pow(e, -1, p - 1), pow(e, -1, q - 1), pow(q, -1, p))
    return pack(128, p * q) + pack(4, e), private
