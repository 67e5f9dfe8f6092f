"""A worker process: a job and then requests come in, and outcomes go out."""

import os
import pickle
import sys
import threading
from queue import SimpleQueue
from typing import Any

from rhetra.batch.job import Job
from rhetra.errors import Error


def serve() -> None:
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # what a library prints must not land among the replies
    inbox: SimpleQueue[Any] = SimpleQueue()
    threading.Thread(target=_listen, args=[inbox], daemon=True).start()

    def reply(message: object) -> None:
        try:
            pickle.dump(message, replies)
            replies.flush()
        except OSError:
            os._exit(0)

    job: Job[object] = inbox.get()
    try:
        parser = job.load(threads=1)
    except Error as error:
        reply(error)
        os._exit(1)
    reply(None)
    while True:
        reply(job.attempt(parser, inbox.get()))


def _listen(inbox: SimpleQueue[Any]) -> None:
    """The pipe closes however the parent ends, so no worker outlives it, even in mid-text."""
    try:
        while True:
            inbox.put(pickle.load(sys.stdin.buffer))
    finally:
        os._exit(0)
