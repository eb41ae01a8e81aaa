"""Changes a threshold, triggers, and downloads the recording, with generated code alone.

protoc -I proto --python_out=. proto/control.proto proto/jobs.proto
PYTHONPATH=. python3 examples/client.py 127.0.0.1:7460
"""

import socket
import struct
import sys
from collections import deque
from pathlib import Path

import control_pb2 as pb


class Camtrig:
    def __init__(self, address: str) -> None:
        host, port = address.rsplit(":", 1)
        self.stream = socket.create_connection((host, int(port))).makefile("rwb")
        self.last_id = 0
        self.updates: deque[pb.Reply] = deque()

    def receive(self) -> pb.Reply:
        (length,) = struct.unpack(">I", self.stream.read(4))
        return pb.Reply.FromString(self.stream.read(length))

    def ask(self, request: pb.Request) -> pb.Reply:
        self.last_id += 1
        request.version, request.id = 1, self.last_id
        message = request.SerializeToString()
        self.stream.write(struct.pack(">I", len(message)) + message)
        self.stream.flush()
        while (reply := self.receive()).id != request.id:
            self.updates.append(reply)
        if reply.HasField("error"):
            raise RuntimeError(reply.error.message)
        return reply

    def next_update(self) -> pb.Reply:
        return self.updates.popleft() if self.updates else self.receive()


def main() -> None:
    daemon = Camtrig(sys.argv[1])
    change = pb.Set(assign=["rule.motion.sensitivity=0.5"])
    print("new threshold from frame", daemon.ask(pb.Request(set=change)).applied.from_frame)

    daemon.ask(pb.Request(subscribe=pb.Subscribe(events=True)))
    frame = daemon.ask(pb.Request(trigger=pb.Trigger())).triggered.frame
    while (event := daemon.next_update().event).frame != frame:
        pass

    with Path(event.name).open("xb") as file:
        while True:
            part = pb.Download(name=event.name, offset=file.tell())
            chunk = daemon.ask(pb.Request(download=part)).chunk
            file.write(chunk.data)
            if file.tell() == chunk.size:
                break
    print("saved", event.name)


if __name__ == "__main__":
    main()
