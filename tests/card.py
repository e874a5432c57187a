"""A pretend CUDA card, which computes on the CPU but is strict about where each tensor is."""

import contextlib
from concurrent.futures import ThreadPoolExecutor
from unittest import mock

import torch
from torch.overrides import TorchFunctionMode
from torch.utils._pytree import tree_leaves

CUDA = torch.device("cuda", 0)
MAY_MIX = {"copy_", "_has_compatible_shallow_copy_type", "__set__", "__getitem__", "__setitem__"}


def on_card(tensor):
    return getattr(tensor.untyped_storage(), "on_card", False)


def names_card(value):
    return isinstance(value, str | torch.device) and str(value).startswith("cuda")


class Card(TorchFunctionMode):
    """A GTX 1080, which computes in float32.

    `uses` counts its calls, and after `lasts` of them each raises `error`.
    A misplaced tensor is an AssertionError, which no fallback to the CPU hides.
    """

    def __init__(self, *, lasts=float("inf"), error=None):
        super().__init__()
        self.uses, self.lasts, self._error = 0, lasts, error

    @contextlib.contextmanager
    def installed(self):
        submit = ThreadPoolExecutor.submit

        def within(work, /, *arguments, **options):  # a mode holds for one thread
            with self:
                return work(*arguments, **options)

        with (
            mock.patch.object(
                ThreadPoolExecutor, "submit", lambda pool, *a, **k: submit(pool, within, *a, **k)
            ),
            mock.patch.multiple(
                torch.cuda,
                is_available=lambda: True,
                get_device_capability=lambda *_: (6, 1),
                is_current_stream_capturing=lambda: False,
            ),
            self,
        ):
            yield self

    def __torch_function__(self, function, types, arguments=(), options=None):
        options, name = options or {}, function.__name__
        if name == "__get__":
            field = getattr(function.__self__, "__name__", "")
            if field in ("device", "is_cuda", "is_cpu") and on_card(arguments[0]):
                return {"device": CUDA, "is_cuda": True, "is_cpu": False}[field]
        if name in ("__get__", "_parse_to", "device", "untyped_storage"):
            return function(*arguments, **options)
        if name in ("to", "cpu", "cuda"):
            return self._move(name, *arguments, **options)
        tensors = [
            each for each in tree_leaves((arguments, options)) if isinstance(each, torch.Tensor)
        ]
        if "device" in options and options["device"] is not None:
            there = names_card(options["device"])
            options = options | {"device": "cpu"} if there else options
        else:
            there = any(map(on_card, tensors))
            if there and name in MAY_MIX:
                assert name != "__getitem__" or on_card(tensors[0]), (
                    "a CPU tensor was indexed from the card"
                )
                there = name == "__getitem__"
            elif there:
                assert name not in ("numpy", "__array__"), "numpy cannot read the card"
                assert all(on_card(each) or not each.dim() for each in tensors), (
                    f"{name} mixes the card and the CPU"
                )
        result = function(*arguments, **options)
        return self._place(result) if there else result

    def _move(self, name, tensor, *arguments, **options):
        if name != "to":
            device, dtype = torch.device(name), None
        else:
            copy = options.pop("copy", False)
            device, dtype, *_ = torch._C._nn._parse_to(*arguments, **options)
            if arguments and isinstance(arguments[0], torch.Tensor) and on_card(arguments[0]):
                device = CUDA
        there = on_card(tensor) if device is None else names_card(device)
        moved = tensor.to(
            dtype or tensor.dtype, copy=there != on_card(tensor) or (name == "to" and copy)
        )
        if on_card(tensor):
            self._use()
        return self._place(moved) if there else moved

    def _place(self, result):
        self._use()
        for each in tree_leaves(result):
            if isinstance(each, torch.Tensor):
                each.untyped_storage().on_card = True
        return result

    def _use(self):
        self.uses += 1
        if self.uses > self.lasts:
            raise self._error
