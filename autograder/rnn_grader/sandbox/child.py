"""The process that runs one submission. It answers each request with a line of JSON.

Nothing that it says is trusted, once a student's code has run.
"""

import json
import os
from typing import Any, BinaryIO

from rnn_grader.course.limits import Limits
from rnn_grader.sandbox import guards
from rnn_grader.sandbox.landlock import Confinement
from rnn_grader.sandbox.notebook import Notebook

Json = dict[str, Any]


def serve(files: Confinement | None, requests: BinaryIO, replies: BinaryIO) -> None:
    """Confine this process as the first request says, and carry out the others."""

    def reply(message: Json) -> None:
        if os.getpid() != pid:  # Where forking is not denied, a copy must not answer too.
            os._exit(0)
        replies.write(encode(message).encode() + b"\n")
        replies.flush()

    pid, encode, decode = os.getpid(), json.JSONEncoder().encode, json.JSONDecoder().decode
    opening = json.loads(requests.readline())
    unguarded = guards.confine(files, opening["scratch"], Limits(**opening["limits"]))
    notebook = Notebook(opening)
    reply({"unguarded": unguarded})
    for line in requests:
        try:
            request = decode(line.decode())
            message = notebook.answer(request)
        except MemoryError:
            message = {"stop": "memory"}
        except BaseException:
            message = {"stop": "exit"}
        reply(message)
