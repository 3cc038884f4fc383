"""`python -m playhead_demo` sends a day of demo conversations to PLAYHEAD_URL, with PLAYHEAD_API_KEY."""

import sys

from playhead_demo.simulation.day import send_day

if __name__ == "__main__" and not send_day():
    sys.exit("The demo data was not delivered in full. Check PLAYHEAD_URL and PLAYHEAD_API_KEY.")
