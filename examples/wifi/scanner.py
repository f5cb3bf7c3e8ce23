"""Wi-Fi scans as readings by name. Copy this file to the board."""

import binascii

import network

wlan = network.WLAN(network.STA_IF)
wlan.active(True)


def scan() -> "dict[str, int]":
    """Return the strength in dBm of each access point that is heard, by its address."""
    return {"ap_" + binascii.hexlify(found[1]).decode(): found[3] for found in wlan.scan()}
