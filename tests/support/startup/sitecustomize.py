"""On the PYTHONPATH of what tests start. Looking for garbage is a third of the cost of a short-lived agent."""

import atexit
import gc

gc.set_threshold(20_000, 20, 20)
atexit.register(gc.freeze)
