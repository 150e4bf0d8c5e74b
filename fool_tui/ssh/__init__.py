"""The SSH server: who gets in, and one app for each connection."""

import warnings

# asyncssh names DSA as it loads, and cryptography warns of that five times.
warnings.filterwarnings("ignore", message="DSA is deprecated")
