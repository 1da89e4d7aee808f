"""Loaded into the script under test: names lead to loopback, and the date can be moved."""

import ipaddress
import os
import socket
import sys
import time

real_getaddrinfo, real_time = socket.getaddrinfo, time.time


def getaddrinfo(host, *args, **kwargs):
    if host.endswith(".invalid"):
        raise socket.gaierror(socket.EAI_NONAME, "no such name")
    try:
        ipaddress.ip_address(host)
    except ValueError:
        host = "127.0.0.1"
    return real_getaddrinfo(host, *args, **kwargs)


def stay_on_loopback(event, args):
    is_network = event == "socket.connect" and isinstance(args[1], tuple)
    if is_network and not ipaddress.ip_address(args[1][0]).is_loopback:
        raise ConnectionRefusedError("tests stay on loopback")


socket.getaddrinfo = getaddrinfo
sys.addaudithook(stay_on_loopback)
if shift := float(os.environ.get("TEST_HOURS_LATER", 0)) * 3600:
    time.time = lambda: real_time() + shift
