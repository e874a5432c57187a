"""Runs `styleseam` with the given arguments, and prints ONNX Runtime's share of its CPU time."""

import time
from typing import Any

import click

from styleseam.cli import main
from styleseam.cli.runtime import quieten_thread_pools

if __name__ == "__main__":
    # The pools read their settings on import, which here comes before the command sets them.
    with click.Context(main):
        quieten_thread_pools()

    from onnxruntime import InferenceSession

    spent: list[float] = []
    untimed = InferenceSession.run

    def run(*arguments: Any) -> Any:
        start = time.thread_time()
        outputs = untimed(*arguments)
        spent.append(time.thread_time() - start)
        return outputs

    InferenceSession.run = run
    main(standalone_mode=False)
    print(sum(spent) / time.process_time())
