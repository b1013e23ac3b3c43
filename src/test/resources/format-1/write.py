#!/usr/bin/env python3
"""Usage: write.py COMMAND

Writes data.zip beside this file: a data folder with every kind of record, for OlderFormatIT.
COMMAND is bin/quarry of commit ed3a388, the last to write format 1. It needs pika.
"""

import os
import socket
import subprocess
import sys
import tempfile
import time
import zipfile
from contextlib import contextmanager
from pathlib import Path

import pika

TEN_YEARS = 315_360_000_000
QUORUM = {"x-queue-type": "quorum"}


@contextmanager
def broker(data, end):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    settings = {"QUARRY_DATA_DIR": str(data), "QUARRY_AMQP_PORT": str(port), "QUARRY_METRICS_PORT": "0"}
    with subprocess.Popen([sys.argv[1], "serve"], env=os.environ | settings, stdout=subprocess.PIPE) as process:
        try:
            next(line for line in process.stdout if b"is listening" in line)
            channel = pika.BlockingConnection(pika.ConnectionParameters("127.0.0.1", port)).channel()
            channel.confirm_delivery()
            yield channel
            time.sleep(1)  # For the acknowledgements to be written.
        finally:
            end(process)


def publish(channel, key, body, exchange="", **properties):
    channel.basic_publish(exchange, key, body, pika.BasicProperties(delivery_mode=2, **properties))


def queue(channel, name, arguments=None, *bodies):
    channel.queue_declare(name, durable=True, arguments=arguments)
    for body in bodies:
        publish(channel, name, body)


def reject_head(channel, name, requeue):
    channel.basic_reject(channel.basic_get(name)[0].delivery_tag, requeue)


def declare_routes(channel):
    queue(channel, "routed")
    channel.queue_declare("auto-delete", durable=True, auto_delete=True)
    channel.exchange_declare("inner", "fanout", durable=True, internal=True, auto_delete=True)
    channel.queue_bind("routed", "inner")
    channel.queue_bind("routed", "amq.direct", "built-in")
    for name, kind, arguments, key, match in [
        ("direct", "direct", {"alternate-exchange": "inner"}, "key", None),
        ("topic", "topic", None, "a.*.#", None),
        ("headers", "headers", None, "", {"x-match": "any", "colour": "red"}),
        ("hash", "x-consistent-hash", None, "3", None),
        ("delayed", "x-delayed-message", {"x-delayed-type": "direct"}, "key", None),
    ]:
        channel.exchange_declare(name, kind, durable=True, arguments=arguments)
        channel.queue_bind("routed", name, key, match)
    channel.exchange_bind("inner", "topic", "inward")
    publish(channel, "key", "in ten years", "delayed", headers={"x-delay": TEN_YEARS})


def fill_queues(channel):
    queue(channel, "classic", None, *map(str, range(200)))
    for _ in range(70):
        channel.basic_ack(channel.basic_get("classic")[0].delivery_tag)
    queue(channel, "large")
    publish(channel, "large", "x" * 100_000, content_type="text/plain", headers={"nested": {"list": [1, "two"]}})
    queue(channel, "priority", {"x-max-priority": 5})
    for priority in (1, 5, 3):
        publish(channel, "priority", str(priority), priority=priority)
    queue(channel, "quorum", QUORUM, "twice returned", "fresh")
    reject_head(channel, "quorum", True)
    reject_head(channel, "quorum", True)
    queue(channel, "expiring", {"x-message-ttl": TEN_YEARS}, "by the queue")
    publish(channel, "expiring", "by itself", expiration=str(TEN_YEARS - 1))
    queue(channel, "retry", {"x-delayed-retry-type": "all", "x-delayed-retry-min": TEN_YEARS}, "waiting")
    reject_head(channel, "retry", True)
    queue(channel, "stranded", QUORUM | {"x-dead-letter-exchange": "late", "x-dead-letter-strategy": "at-least-once"}, "dead")
    reject_head(channel, "stranded", False)
    queue(channel, "deduplicating", {"x-message-deduplication": True, "x-cache-ttl": TEN_YEARS})
    publish(channel, "deduplicating", "consumed", message_id="1")
    channel.basic_get("deduplicating", auto_ack=True)


def work_before_crash(channel):
    queue(channel, "logged", None, "confirmed")
    transaction = channel.connection.channel()
    transaction.tx_select()
    publish(transaction, "logged", "committed")
    transaction.tx_commit()
    queue(channel, "deleted", None, "gone")
    channel.queue_delete("deleted")


def main():
    with tempfile.TemporaryDirectory() as folder:
        data = Path(folder)
        with broker(data, subprocess.Popen.terminate) as first:
            declare_routes(first)
            fill_queues(first)
        # By now the first run's records are in tables. The second's stay in RocksDB's log.
        with broker(data, subprocess.Popen.kill) as second:
            work_before_crash(second)
        with zipfile.ZipFile(Path(__file__).with_name("data.zip"), "w", zipfile.ZIP_DEFLATED) as archive:
            for file in sorted(data.rglob("*")):
                if file.is_file() and not file.name.startswith("LOG"):
                    archive.write(file, file.relative_to(data))


if __name__ == "__main__":
    main()
