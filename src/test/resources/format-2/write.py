#!/usr/bin/env python3
"""Usage: unshare --map-root-user --uts sh -c 'hostname localhost && write.py COMMAND'

Writes node.zip and cluster.zip beside this file: the data folders of a single node and of three members, with every
kind of record, for Format2IT and Format2ClusterIT. COMMAND is a bin/quarry that writes format 2. It needs pika,
paho-mqtt 1 and requests. RocksDB puts the host's name into its tables, hence the namespace.
"""

import os
import random
import shutil
import socket
import subprocess
import sys
import tempfile
import threading
import time
import zipfile
from contextlib import contextmanager, suppress
from pathlib import Path

import pika
import requests
from paho.mqtt import client as mqtt
from paho.mqtt.packettypes import PacketTypes
from paho.mqtt.properties import Properties

HERE = Path(__file__).resolve().parent
sys.dont_write_bytecode = True
sys.path.insert(0, str(HERE.with_name("format-1")))
from write import TEN_YEARS, declare_routes, fill_queues, publish, queue, work_before_crash  # noqa: E402

TEN_YEARS_IN_SECONDS = TEN_YEARS // 1000
LEFT_OVER = b"left in the transaction log"
DEFINITIONS = {
    "vhosts": [{"name": "shop", "metadata": {"description": "The shop", "tags": ["live"]}}],
    "users": [{"name": "clerk", "password": "secret", "tags": ["monitoring"], "limits": {"max-channels": 9}}],
    "permissions": [{"user": "clerk", "vhost": "shop", "configure": "^mqtt-", "write": ".*", "read": ".*"}],
    "topic_permissions": [{"user": "clerk", "vhost": "shop", "exchange": "amq.topic", "write": "^a", "read": "^a"}],
    "global_parameters": [{"name": "motto", "value": {"words": ["keep", 1]}}],
    "policies": [{"vhost": "shop", "name": "short", "pattern": "^paused$", "definition": {"max-length": 5}}],
    "queues": [{"vhost": "shop", "name": "paused", "durable": True}],
}


def free_port():
    """Below the ephemeral range, so that no outgoing connection takes it while the brokers are down."""
    while True:
        with suppress(OSError), socket.create_server(("127.0.0.1", random.randrange(20_000, 32_000))) as probe:
            return probe.getsockname()[1]


class Node:
    def __init__(self, data, settings):
        self.data = data
        self.ports = {name: free_port() for name in ("AMQP", "HTTP", "MQTT")}
        self.process = subprocess.Popen(
            [sys.argv[1], "serve"],
            stdout=subprocess.PIPE,
            env=os.environ
            | {f"QUARRY_{name}_PORT": "off" for name in ("MQTT_WS", "STOMP", "STOMP_WS")}
            | {f"QUARRY_{name}_PORT": str(port) for name, port in self.ports.items()}
            | {"QUARRY_BIND": "127.0.0.1", "QUARRY_DATA_DIR": str(data), "QUARRY_METRICS_PORT": "0"}
            | {"QUARRY_MQTT_MAX_SESSION_EXPIRY": str(TEN_YEARS_IN_SECONDS)}
            | settings,
        )

    def await_start(self):
        log = b""
        for line in self.process.stdout:
            if b"is listening" in line:
                return
            log += line
        sys.exit(log.decode())

    def channel(self):
        return pika.BlockingConnection(pika.ConnectionParameters("127.0.0.1", self.ports["AMQP"])).channel()

    def confirming_channel(self):
        channel = self.channel()
        channel.confirm_delivery()
        return channel

    def call(self, method, path, body=None):
        url = f"http://127.0.0.1:{self.ports['HTTP']}/api/{path}"
        requests.request(method, url, json=body, auth=("guest", "guest"), timeout=60).raise_for_status()

    def device(self, name, will_delay):
        """Its session lasts ten years, and its will is retained at a/will/NAME."""
        device = mqtt.Client(name, protocol=mqtt.MQTTv5)
        device.username_pw_set("shop:clerk", "secret")
        device.will_set(f"a/will/{name}", name, 1, True, properties(PacketTypes.WILLMESSAGE, WillDelayInterval=will_delay))
        lasting = properties(PacketTypes.CONNECT, SessionExpiryInterval=TEN_YEARS_IN_SECONDS)
        device.connect("127.0.0.1", self.ports["MQTT"], keepalive=600, properties=lasting)
        wait_until(device.is_connected, device.loop)
        return device


def properties(packet_type, **values):
    result = Properties(packet_type)
    for name, value in values.items():
        setattr(result, name, value)
    return result


def wait_until(condition, step=lambda: time.sleep(0.1)):
    deadline = time.monotonic() + 300
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError
        step()


@contextmanager
def running(settings_by_folder, end):
    nodes = [Node(data, settings) for data, settings in settings_by_folder.items()]
    try:
        for node in nodes:
            node.await_start()
        yield nodes[0]
    finally:
        for node in nodes:
            end(node.process)
        for node in nodes:
            node.process.communicate()


def fill_shop(node):
    node.call("POST", "definitions", DEFINITIONS)
    node.call("PUT", "vhost-limits/shop/max-queues", {"value": 99})
    node.call("PUT", "operator-policies/shop/cap", {"pattern": "^paused$", "definition": {"max-length-bytes": 500}})
    node.call("PUT", "queues/shop/paused/pause")

    asleep = node.device("asleep", TEN_YEARS_IN_SECONDS)
    subscribed = threading.Event()
    asleep.on_subscribe = lambda *answer: subscribed.set()
    asleep.subscribe("a/news/+", 1)
    wait_until(subscribed.is_set, asleep.loop)
    asleep.socket().close()

    sender = node.device("sender", TEN_YEARS_IN_SECONDS)
    lasting = properties(PacketTypes.PUBLISH, MessageExpiryInterval=TEN_YEARS_IN_SECONDS, ContentType="text/plain")
    wait_until(sender.publish("a/news/1", "missed", 1).is_published, sender.loop)
    wait_until(sender.publish("a/state", "on", 1, True, lasting).is_published, sender.loop)
    sender.disconnect()


def fill(node):
    channel = node.confirming_channel()
    # The deletion of the first and last queue makes the store compact those between them.
    queue(channel, "first", None, "gone")
    declare_routes(channel)
    fill_queues(channel)
    queue(channel, "last", None, "gone")
    queue(channel, "interrupted")
    fill_shop(node)
    time.sleep(1)  # For the acknowledgements to be written.


def compact(node):
    channel = node.channel()
    channel.queue_delete("first")
    channel.queue_delete("last")
    wait_until(lambda: any(node.data.rglob("*.blob")))


def begin_transaction(node):
    channel = node.channel()
    channel.tx_select()
    publish(channel, "interrupted", LEFT_OVER)
    return channel


def copies_in_log(data):
    return sum(log.read_bytes().count(LEFT_OVER) for log in data.glob("store/*.log"))


def crash_in_commit(node):
    """Kills the broker as soon as the transaction's record is written, and with luck before its queue has it."""
    device = node.device("awake", 0)
    transaction = begin_transaction(node)
    work_before_crash(node.confirming_channel())

    def kill_in_time():
        wait_until(lambda: copies_in_log(node.data), lambda: None)
        node.process.kill()

    killer = threading.Thread(target=kill_in_time)
    killer.start()
    with suppress(pika.exceptions.AMQPError):
        transaction.tx_commit()
    killer.join()
    device.socket().close()


def write_node(folder):
    clean, data = folder / "clean", folder / "node"
    name = {"QUARRY_NODE_NAME": "quarry@localhost"}
    for work in (fill, compact):
        with running({clean: name}, subprocess.Popen.terminate) as node:
            work(node)

    def attempt():
        shutil.rmtree(data, ignore_errors=True)
        shutil.copytree(clean, data)
        with running({data: name}, subprocess.Popen.kill) as crashing:
            crash_in_commit(crashing)

    wait_until(lambda: copies_in_log(data) == 1, attempt)
    pack(data, "node.zip")


def write_cluster(folder):
    names = ["n0", "n1", "n2"]
    shared = {
        "QUARRY_CLUSTER_PEERS": ",".join(f"{name}=127.0.0.1:{free_port()}" for name in names),
        "QUARRY_CLUSTER_SECRET": "a secret that only the nodes of this test know",
    }
    members = {folder / name: shared | {"QUARRY_NODE_NAME": name} for name in names}
    with running(members, subprocess.Popen.terminate) as node:
        fill(node)
    # The first run's records are in the stores by now. The second's stay in the Raft logs alone.
    with running(members, subprocess.Popen.kill) as node:
        device = node.device("awake", 0)
        channel = node.confirming_channel()
        channel.queue_delete("first")
        channel.queue_delete("last")
        begin_transaction(node).tx_commit()
        work_before_crash(channel)
    device.socket().close()
    pack(folder, "cluster.zip")


def pack(folder, name):
    with zipfile.ZipFile(HERE / name, "w", zipfile.ZIP_DEFLATED) as archive:
        for file in sorted(folder.rglob("*")):
            # Ratis's lock names the process and its host.
            if file.is_file() and not file.name.startswith("LOG") and file.name != "in_use.lock":
                if tempfile.gettempdir().encode() + b"/" in file.read_bytes():
                    sys.exit(f"{file} holds a path of this machine")
                archive.write(file, file.relative_to(folder))


if socket.gethostname() != "localhost":
    sys.exit(__doc__)
for write in (write_node, write_cluster):
    with tempfile.TemporaryDirectory() as temporary:
        write(Path(temporary))
