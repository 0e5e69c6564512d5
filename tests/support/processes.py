"""Whether a process has ended. It may vanish between any two looks at it."""

import time

import psutil


def ends_within(seconds, pid):
    deadline = time.monotonic() + seconds
    while _is_running(pid):
        if time.monotonic() >= deadline:
            return False
        time.sleep(0.01)
    return True


def _is_running(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
