"""Drive eamodel's MCP server and enterprise-architect-mcp through one bare stdio client."""

import json
import os
import shutil
import subprocess
import sys
import time

import psutil

INSTALL = (
    "Install Node 22 or later, run `npm install --global enterprise-architect-mcp@3.0.0`, "
    "and put node and mcp-server-ea on the PATH."
)


class Server:
    def __init__(self, *command):
        start = time.perf_counter()
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        self.process, self.sent = subprocess.Popen(list(map(os.fspath, command)), **pipes), 0
        client = {"name": "benchmark", "version": "1"}
        self.ask("initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo=client)
        self.handshake = time.perf_counter() - start
        self.send(method="notifications/initialized")

    def send(self, **message):
        self.process.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
        self.process.stdin.flush()

    def ask(self, method, **params):
        self.sent += 1
        self.send(id=self.sent, method=method, params=params)
        return json.loads(self.process.stdout.readline())["result"]

    def call(self, tool, **arguments):
        result = self.ask("tools/call", name=tool, arguments=arguments)
        text = result["content"][0]["text"]
        if result.get("isError"):
            raise RuntimeError(f"{tool} {arguments}: {text}")
        return json.loads(text)

    @property
    def megabytes(self):
        own = psutil.Process(self.process.pid)
        return sum(one.memory_info().rss for one in (own, *own.children(recursive=True))) / 1e6

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.communicate(timeout=60)


def ours(model):
    return Server(sys.executable, "-m", "eamodel", "mcp", model)


def theirs(model):
    if not (command := shutil.which("mcp-server-ea")):
        raise SystemExit(INSTALL)
    return Server(command, model)
