"""`python -m styleseam`."""

from styleseam.cli import main

main(prog_name="styleseam")
