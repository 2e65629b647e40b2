import os

from hypothesis import HealthCheck, settings

# No test may write to the real user data directory.
os.environ["TREE_EXPLORER_DATA_DIRECTORY"] = ""
# Without bounds checks, a buffer overflow in a kernel could corrupt memory and still pass. Numba reads this on import.
os.environ["NUMBA_BOUNDSCHECK"] = "1"

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=150, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
