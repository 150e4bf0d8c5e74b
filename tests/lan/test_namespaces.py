"""Hosts in network namespaces of this test's own making, on a bridge that leads nowhere else."""

import asyncio
import os
import re
import shutil
import subprocess
import sys

import pytest

from tests.support.lan_audit import audit
from tests.support.lan_programs import CODE, finish
from tests.support.terminal import FOOL, Terminal
from tests.support.waiting import PATIENCE, until

pytestmark = pytest.mark.skipif(
    getattr(os, "geteuid", lambda: 1)() != 0 or not (shutil.which("ip") and shutil.which("nft")),
    reason="network namespaces need root, ip and nft",
)


class Bridge:
    def __init__(self):
        self.made = []

    def add(self, name):
        name = f"fool-{os.getpid()}-{name}"
        made = subprocess.run(
            ["ip", "netns", "add", name], capture_output=True, text=True, timeout=PATIENCE
        )
        if made.returncode:
            pytest.skip(f"can't make a network namespace: {made.stderr}")
        self.made.append(name)
        return name

    def build(self, hosts):
        self.add("switch")
        self.run(0, "ip link add br0 type bridge mcast_snooping 0", "ip link set br0 up")
        for number in range(1, hosts + 1):
            host = self.add(number)
            self.run(0, f"ip link add p{number} type veth peer name eth0 netns {host}")
            self.run(0, f"ip link set p{number} master br0 up")
            self.run(number, "ip link set lo up", "ip link set eth0 up")
            self.move(number, f"10.86.0.{number}")

    def on(self, number):
        return ["ip", "netns", "exec", self.made[number]]

    def run(self, number, *commands):
        for command in commands:
            subprocess.run([*self.on(number), *command.split()], check=True, timeout=PATIENCE)

    def move(self, number, address):
        self.run(number, "ip -4 addr flush dev eth0", f"ip addr add {address}/24 dev eth0")

    def drop(self, number, percent):
        """This host loses that share of what reaches it."""
        rule = f"iifname eth0 numgen random mod 100 <= {percent - 1} drop" if percent else ""
        chain = f"chain lossy {{ type filter hook input priority 0; {rule}\n}}"
        rules = f"table inet faults\ndelete table inet faults\ntable inet faults {{ {chain}\n}}"
        subprocess.run(
            [*self.on(number), "nft", "-f", "-"],
            input=rules,
            text=True,
            check=True,
            timeout=PATIENCE,
        )


@pytest.fixture
def bridge():
    bridge = Bridge()
    try:
        bridge.build(3)
        yield bridge
    finally:
        for name in bridge.made:
            subprocess.run(["ip", "netns", "delete", name], check=True, timeout=PATIENCE)


async def test_three_hosts_find_a_game_and_finish_it_through_loss_and_a_partition(bridge, programs):
    ann = await programs.host("Ann", 3, listen=(), within=bridge.on(1), stop_at=6)
    assert ann.address == "10.86.0.1:7822"
    bob = await programs.join("Bob", within=bridge.on(2), stop_at=6)
    await bob.sees("room")
    # By IPv6, on the default port; Cy must then learn an address at which Bob can be reached.
    bridge.run(1, "ip addr add fd86::1/64 dev eth0 nodad")
    bridge.run(3, "ip addr add fd86::3/64 dev eth0 nodad")
    cy = await programs.join("Cy", "fd86::1", within=bridge.on(3), stop_at=6)
    everyone = ann, bob, cy
    await until(lambda: all(each.events == 6 for each in everyone))

    bridge.run(0, "ip link set p1 nomaster")
    for each in everyone:
        each.play(12)
    await asyncio.gather(ann.misses("Bob", "Cy"), bob.misses("Ann"), cy.misses("Ann"))
    for number in (1, 2, 3):
        bridge.drop(number, 10)
    bridge.run(0, "ip link set p1 master br0")
    await until(lambda: all(each.events == 12 for each in everyone))
    for number in (1, 2, 3):
        bridge.drop(number, 3)
    game = await finish(*everyone)
    assert audit(game) == (game.history.count, None)


async def test_on_another_day_players_with_new_addresses_find_each_other(bridge, programs):
    ann = await programs.host("Ann", 2, listen=(), within=bridge.on(1), stop_at=2)
    bob = await programs.join("Bob", ann.address, within=bridge.on(2), stop_at=2)
    await until(lambda: ann.events == bob.events == 2)
    for number, each in enumerate((ann, bob), 1):
        await each.kill()
        bridge.move(number, f"10.86.0.10{number}")
    ann = await programs.resume("Ann", within=bridge.on(1))
    await finish(ann, await programs.resume("Bob", within=bridge.on(2)))


async def test_running_players_find_each_other_when_all_their_addresses_change(bridge, programs):
    ann = await programs.host("Ann", 2, listen=(), within=bridge.on(1), stop_at=2)
    bob = await programs.join("Bob", ann.address, within=bridge.on(2), stop_at=2)
    await until(lambda: ann.events == bob.events == 2)
    # To another network, and then to new addresses on that one, which makes old news stale.
    for events, network in ((4, "10.87.0."), (6, "10.87.0.10")):
        for number in (1, 2):
            bridge.move(number, f"{network}{number}")
        ann.play(events)
        bob.play(events)
        await until(lambda wanted=events: ann.events == bob.events == wanted)
    await finish(ann, bob)


async def test_a_room_that_opened_with_no_network_is_announced_once_one_is_up(bridge, programs):
    bridge.run(1, "ip -4 addr flush dev eth0")
    with Terminal([*bridge.on(1), *FOOL, "host", "--code", CODE]) as ann:
        ann.wait_for("off, as no network is up")
        bridge.move(1, "10.86.0.1")
        ann.wait_for(lambda: "10.86.0.1:7822" in ann.text and "off, as" not in ann.text)
        await programs.join("Bob", within=bridge.on(2))
        ann.wait_for("Bob has joined")


async def test_discovery_goes_by_what_a_listening_address_means(bridge, programs):
    ann = await programs.host("Ann", 4, listen=("--listen", "[::]"), within=bridge.on(1))
    assert ann.address == "10.86.0.1:7822"
    for name, everywhere in (("Bob", "[::]"), ("Cy", "0.0.0.0")):
        await (await programs.join(name, "--listen", everywhere, within=bridge.on(2))).sees("room")
    bridge.run(3, "ip addr add fd86::3/64 dev eth0 nodad")
    for host, cause in (("[fd86::3]", "needs an IPv4 address"), ("localhost", "machine alone")):
        _, error = await (await programs.join("Di", "--listen", host, within=bridge.on(3))).exits()
        assert cause in error


def test_with_a_vpn_up_every_useful_address_is_given_and_the_local_one_first(bridge):
    adapters = {"tun0": "10.8.0.2/24", "docker0": "172.17.0.1/16", "wlan0": "192.168.86.2/24"}
    for name, address in (adapters | {"eth1": "192.168.87.2/24"}).items():
        bridge.run(1, f"ip link add {name} type bridge", f"ip addr add {address} dev {name}")
    bridge.run(1, *(f"ip link set {name} up" for name in adapters), "ip route add default dev tun0")
    bridge.run(1, *(f"ip addr add fd86::{n}/64 dev eth0 nodad" for n in (1, 2)))
    with Terminal([*bridge.on(1), *FOOL, "serve"]) as server:
        server.wait_for("Ctrl-C stops")
        assert re.findall(r"NAME@(\S+)  # (.*\S)", server.text) == [
            ("10.86.0.1", "eth0"),
            ("192.168.86.2", "wlan0"),
            ("10.8.0.2", "tun0, a VPN"),
        ]
    with Terminal([*bridge.on(1), *FOOL, "serve", "--listen", "[::]"]) as server:
        server.wait_for("Ctrl-C stops")
        assert re.findall(r"NAME@(fd86::)", server.text) == ["fd86::"]
    with Terminal([*bridge.on(1), *FOOL, "host"]) as ann:
        ann.wait_for("10.86.0.1:7822 or 192.168.86.2:7822 or 10.8.0.2:7822 (VPN)")


# Asks as a plain resolver does, which is answered directly, and prints all that it hears.
EAVESDROPPER = """
import socket, sys
from zeroconf import DNSIncoming, DNSOutgoing, DNSQuestion
here, heard = socket.inet_aton(sys.argv[1]), set()
with socket.socket(type=socket.SOCK_DGRAM) as asker:
    asker.setsockopt(socket.IPPROTO_IP, socket.IP_MULTICAST_IF, here)
    asker.settimeout(0.5)
    question = DNSOutgoing(0)
    question.add_question(DNSQuestion("_fools-journey._tcp.local.", 12, 1))
    while not heard:
        asker.sendto(question.packets()[0], ("224.0.0.251", 5353))
        try:
            while answers := DNSIncoming(asker.recv(9000)).answers():
                heard |= {socket.inet_ntoa(each.address) for each in answers if each.type == 1}
        except TimeoutError:
            pass
print(*sorted(heard))
"""


async def test_each_network_is_told_only_the_address_that_is_on_it(bridge, programs):
    for name, address in {"tun0": "10.8.0.2/24", "docker0": "172.17.0.1/16"}.items():
        bridge.run(1, f"ip link add {name} type veth peer name {name} netns {bridge.made[3]}")
        bridge.run(1, f"ip addr add {address} dev {name}", f"ip link set {name} up")
    bridge.run(
        3, "ip addr add 10.8.0.3/24 dev tun0", "ip link set tun0 up", "ip link set docker0 up"
    )
    await programs.host("Ann", 2, listen=(), within=bridge.on(1))
    for host, own, told in ((2, "10.86.0.2", "10.86.0.1"), (3, "10.8.0.3", "10.8.0.2")):
        command = [*bridge.on(host), sys.executable, "-c", EAVESDROPPER, own]
        assert subprocess.check_output(command, text=True, timeout=PATIENCE).split() == [told]


async def test_the_app_lists_an_announced_game_but_not_an_unannounced_one(bridge, programs):
    await programs.host("Zed", 2, "--no-announce", listen=(), within=bridge.on(3))
    await programs.host("[b", 3, listen=(), within=bridge.on(1))
    with Terminal([*bridge.on(2), *FOOL, "join", "--name", "Bob", "--code", CODE]) as bob:
        bob.wait_for("[b's game, 2 seats free")
        assert "Zed" not in bob.text
        bob.send("\r")
        bob.wait_for(lambda: bob.text.count("10.86.0.1:7822") == 2)
        bob.send("\r")
        bob.wait_for(lambda: re.search(r"Seat 2 +you +Bob", bob.text))


async def test_with_the_adapter_down_discovery_is_off_and_addresses_work(bridge, programs):
    bridge.run(1, "ip link set eth0 down")
    with Terminal([*bridge.on(1), *FOOL, "host", "--code", CODE]) as ann:
        ann.wait_for("off, as the network doesn't allow multicast")
        status, error = await (await programs.join("Bob", within=bridge.on(1))).exits()
        assert (status, error.partition(",")[0]) == (1, "fool: discovery is off")
        status, error = await (await programs.join("Bob", "10.86.0.2", within=bridge.on(1))).exits()
        assert (status, "there is no route to it" in error) == (1, True)
        await programs.join("Bob", "localhost", within=bridge.on(1))
        ann.wait_for("Bob has joined")


async def test_an_adapter_that_goes_down_later_disturbs_nothing(bridge, programs):
    ann = await programs.host("Ann", 2, listen=(), within=bridge.on(1))
    bridge.run(1, "ip link set eth0 down")
    await finish(ann, await programs.join("Bob", "127.0.0.1", within=bridge.on(1)))
