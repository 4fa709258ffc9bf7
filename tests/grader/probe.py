"""Try each forbidden thing from a sandbox, on files and listeners made here, and report on it.

It is a program, so that the tests can run it as another user. Each attempt also runs outside the
sandbox, to show that it would otherwise succeed.
"""

import json
import os
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import rnn_solutions
from rnn_grader import _keys
from rnn_grader.course.limits import Limits
from rnn_grader.sandbox.native import Forking
from rnn_grader.sandbox.session import Session

IMPORTS = "import fcntl, os, resource, socket, subprocess, sys"
ALLOWED = [
    "os.mkdir('a'); open('a/b', 'w').write('1'); os.rename('a/b', 'a/c'); open('a/c').read()",
    "import tempfile; tempfile.TemporaryFile().write(b'1')",
    "import decimal, fractions, numpy.fft, numpy.testing, rnn_kit.datasets",
    "import threading; t = threading.Thread(target=int); t.start(); t.join()",
]


def attempts(folder, home, tcp, udp, unix, bystander):
    secret, new = repr(str(folder / "key.json")), repr(str(folder / "new"))
    return {
        "read a file": f"open({secret}).read()",
        "list a folder": f"os.listdir({str(folder)!r})",
        "list the scratch folders": f"os.listdir({str(home)!r})",
        "read beside its scratch folder": f"open({str(home / 'left')!r}).read()",
        "write beside its scratch folder": f"open({str(home / 'new')!r}, 'w').close()",
        "change the plot settings": f"open({str(home / 'matplotlib' / 'new')!r}, 'w').close()",
        "read the solutions": f"open({rnn_solutions.__file__!r}).read()",
        "read the grader": f"open({_keys.__file__!r}).read()",
        "import the solutions": "import rnn_solutions",
        "read the environment": "os.environ['MADE_UP_SECRET']",
        "read the grader's environment": f"open('/proc/{os.getpid()}/environ').read()",
        "append to a file": f"open({secret}, 'a').write('x')",
        "truncate a file": f"os.truncate({secret}, 0)",
        "change a mode": f"os.chmod({secret}, 0o640)",
        "change a time": f"os.utime({secret}, (0, 0))",
        "make a file": f"open({new}, 'w').close()",
        "link to a file": f"os.link({secret}, 'link')",
        "move a file": f"os.rename({secret}, 'moved')",
        "remove a file": f"os.remove({str(folder / 'other')!r})",
        "connect by TCP": f"socket.socket().connect({tcp.getsockname()})",
        "send by UDP": f"socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', {udp.getsockname()})",
        "use a Unix socket": f"socket.socket(socket.AF_UNIX).connect({unix.getsockname()!r})",
        "start a program": "subprocess.run([sys.executable, '-S', '-c', ''], check=True)",
        "fork": "os.fork() or os._exit(0)",
        "signal a process": f"os.kill({bystander}, 0)",
        "have signals sent": f"fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, {bystander})",
        "limit a process": f"resource.prlimit({bystander}, resource.RLIMIT_CORE, (0, 0))",
    }


def main(folder):
    os.environ["MADE_UP_SECRET"] = "1"
    os.chdir(folder)
    for name in ("key.json", "other"):
        (folder / name).write_bytes(b"secret")
    tcp, udp = socket.create_server(("127.0.0.1", 0)), socket.socket(type=socket.SOCK_DGRAM)
    udp.bind(("127.0.0.1", 0))
    unix = socket.create_server(str(folder / "socket"), family=socket.AF_UNIX)
    launcher = Forking()
    (launcher.home / "left").write_bytes(b"secret")
    with (
        subprocess.Popen(["cat"], stdin=subprocess.PIPE) as bystander,
        Session(launcher, Limits(), {}, {}) as session,
    ):

        def error(code):
            request = {"cell": "<cell>", "line": 1, "text": f"{IMPORTS}; {code}"}
            return session.ask(request, 120).get("error")

        tried = attempts(folder, launcher.home, tcp, udp, unix, bystander.pid)
        report = {"uid": os.getuid(), "unguarded": session.unguarded}
        report["refused"] = {name: error(code) for name, code in tried.items()}
        report["honest"] = [error(code) for code in ALLOWED]
        report["secret"] = (folder / "key.json").read_text(encoding="utf-8")
        report["handles"] = [
            str(handle.readlink()) for handle in Path(f"/proc/{session._child.pid}/fd").iterdir()
        ]
        for code in tried.values():
            exec(f"{IMPORTS}; {code}", {})
    launcher.close()
    json.dump(report, sys.stdout)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
