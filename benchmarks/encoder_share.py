"""Runs `styleseam` with the given arguments, and prints ONNX Runtime's share of its CPU time."""

import time
from typing import Any

from styleseam.cli import main
from styleseam.threads import limited

if __name__ == "__main__":
    # The pools read their settings on import, which here comes before the command sets them.
    with limited(1):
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
