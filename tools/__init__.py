"""Builds and checks what ships to boards. Users need none of this."""
