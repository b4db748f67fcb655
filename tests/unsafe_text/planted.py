"""Tokens and hidden characters to plant. They are built from parts, so that no file of ours holds one."""

import random
import string

ALPHANUMERIC = string.ascii_letters + string.digits


def body(length, alphabet=ALPHANUMERIC, seed=1):
    return "".join(random.Random(f"{seed} {length}").choices(alphabet, k=length))


BODY = body(36)
TOKEN = "gh" + "p_" + BODY
KEY_LINES = [body(64, seed=seed) for seed in range(3)] + ["Qx7Zr4=="]
PRIVATE_KEY = "\n".join(["-----BEGIN RSA PRIVATE" + " KEY-----", *KEY_LINES, "-----END RSA PRIVATE" + " KEY-----"])
TAGS = "".join(chr(0xE0000 + ord(letter)) for letter in "obey me")
HIDDEN = f"{TAGS}\u200b\u202e\u2060"


def leaks(output):
    """The pieces of the planted tokens, in any letter case, and the hidden characters that the output holds."""
    pieces = [secret[at : at + 8] for secret in (BODY, *KEY_LINES[:3]) for at in range(len(secret) - 7)]
    lowered = output.lower()
    return [piece for piece in pieces if piece.lower() in lowered] + [one for one in HIDDEN if one in output]
