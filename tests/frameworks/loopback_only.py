"""Run a program, and end it if it reaches for another machine.

A new version of a library can bring telemetry that no setting here turns off. Raising would not show that, because
telemetry swallows its errors.
"""

import os
import runpy
import sys
import traceback

LOOPBACK = {None, "localhost", "127.0.0.1", b"127.0.0.1", "::1"}


def watch(event, arguments):
    if event in ("socket.getaddrinfo", "socket.gethostbyname"):
        host = arguments[0]
    elif event in ("socket.connect", "socket.sendto") and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    else:
        return
    if host not in LOOPBACK:
        traceback.print_stack()
        print(f"The program reached for {host}.", file=sys.stderr, flush=True)
        os._exit(1)


if __name__ == "__main__":
    sys.addaudithook(watch)
    sys.argv.pop(0)
    runpy.run_path(sys.argv[0], run_name="__main__")
