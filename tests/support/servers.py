"""Debian's servers, run by an ordinary user on sockets in one folder."""
import shutil
import socket
import subprocess
from contextlib import contextmanager

from tests.support import build


def ask(path, request):
    """Sends a request on a connection of its own, and returns the whole answer."""
    with socket.socket(socket.AF_UNIX) as connection:
        connection.settimeout(60)
        connection.connect(str(path))
        connection.sendall(request)
        return b"".join(iter(lambda: connection.recv(65536), b""))


@contextmanager
def running(*command, **options):
    """The process must last as long as the block."""
    with subprocess.Popen(list(map(str, command)), stdin=subprocess.DEVNULL,
                          stdout=subprocess.DEVNULL, **options) as process:
        try:
            yield process
            assert process.poll() is None, f"{command[0]} ended with {process.returncode}"
        finally:
            process.terminate()


def ask_redis(folder, command):
    return ask(folder / "redis.sock", command.encode() + b"\r\nQUIT\r\n").removesuffix(b"+OK\r\n")


@contextmanager
def redis(folder, **user):
    # One program has several names. The package that adds this one would also start a service.
    shutil.copy("/usr/bin/redis-check-rdb", folder / "redis-server")
    with running(folder.absolute() / "redis-server", "--port", 0, "--save", "", "--unixsocket",
                 folder / "redis.sock", "--enable-debug-command", "yes", **user) as server:
        build.until((folder / "redis.sock").exists)
        assert ask_redis(folder, "PING") == b"+PONG\r\n"
        yield server


def redis_load(folder, *options):
    return "redis-benchmark", "-s", folder / "redis.sock", "-q", "-c", 4, *options


@contextmanager
def nginx(folder, **user):
    shutil.copy(build.unpacked("nginx", "nginx") / "usr/sbin/nginx", folder)
    temporary = "".join(f"{kind}_temp_path {folder};"
                        for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    (folder / "nginx.conf").write_text(
        f"daemon off; worker_processes 2; pid {folder}/pid; events {{}} http {{ access_log off;"
        f"{temporary} server {{ listen unix:{folder}/nginx.sock; return 200 $uri; }} }}")
    with running(folder / "nginx", "-e", folder / "errors", "-c", folder / "nginx.conf",
                 **user) as server:
        build.until((folder / "nginx.sock").exists)
        build.until(lambda: len(children(server.pid)) == 2)
        yield server


def children(pid):
    return build.run("pgrep", "-P", pid, check=False).stdout.split()
