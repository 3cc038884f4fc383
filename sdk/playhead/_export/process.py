"""Keep a sender right across the life of a process: fork, and each way of exiting that runs any code."""

import atexit
import multiprocessing.util
import os

from playhead._export.sender import Sender


def follow_process(sender: Sender) -> None:
    atexit.register(sender.at_exit)
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=sender.reset)
    # Children of multiprocessing leave through os._exit, which skips atexit. They do run its finalizers,
    # but start by clearing those that they inherited.
    if multiprocessing.parent_process() is not None:
        _finalize_with_child(sender)
    multiprocessing.util.register_after_fork(sender, _finalize_with_child)


def _finalize_with_child(sender: Sender) -> None:
    multiprocessing.util.Finalize(None, sender.at_exit, exitpriority=-100)
