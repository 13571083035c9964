"""A warm process that forks keepers, so that none pays for starting Python.

Its standard input is a socket. Each descriptor that arrives there is a new keeper's link to its runner.
"""

import gc
import os
import signal
import socket
import traceback

from lzy_tui.running.keeper import Keeper
from lzy_tui.running.link import ACKNOWLEDGE_LINKS, Link


def main() -> None:
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # nothing waits for a keeper's exit code
    gc.freeze()  # so that a keeper's collector never touches, and so copies, the pages that all of them share
    runner = socket.socket(fileno=os.dup(0))
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    while links := socket.recv_fds(runner, 1, 1)[1]:
        if os.fork() == 0:
            try:
                runner.close()
                os.setsid()
                os.set_inheritable(links[0], False)
                Keeper(Link(socket.socket(fileno=links[0]))).serve()
            except BaseException:
                traceback.print_exc()
            finally:
                os._exit(0)
        os.close(links[0])
        if ACKNOWLEDGE_LINKS:
            runner.send(b"!")
    os._exit(0)  # the runner waits for this, and there is nothing to tidy


if __name__ == "__main__":
    main()
