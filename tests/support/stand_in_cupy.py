"""The part of CuPy that the CUDA driver uses, over the stand-in GPU."""

import ctypes
import itertools
from types import ModuleType, SimpleNamespace

import numpy as np

_NOT_READY = 600


def make(gpu):
    """Stand-ins for `cupy` and `cupy.cuda`."""
    cupy, cuda = ModuleType("cupy"), ModuleType("cupy.cuda")
    vars(cupy).update(_arrays(gpu), cuda=cuda)
    vars(cuda).update(_device(gpu), runtime=_runtime(gpu), nvrtc=_nvrtc(gpu))
    return {"cupy": cupy, "cupy.cuda": cuda}


def _arrays(gpu):
    class ndarray:
        device = SimpleNamespace(id=0)

        def __init__(self, hidden):
            self._hidden = hidden
            self.data = SimpleNamespace(ptr=gpu.address_of(hidden))
            self.flags = SimpleNamespace(c_contiguous=hidden.flags.c_contiguous)
            for name in ("shape", "strides", "dtype", "nbytes", "itemsize"):
                setattr(self, name, getattr(hidden, name))

        def __array__(self, *args, **kwargs):
            raise TypeError("Implicit conversion to a NumPy array is not allowed")

        def __len__(self):
            return len(self._hidden)

        def __getitem__(self, key):
            return ndarray(self._hidden[key])

        def __setitem__(self, key, value):
            self._hidden[key] = value.get()

        def get(self):
            gpu.advance(0)
            return self._hidden.copy()

        def copy(self, order="C"):
            return asarray(self.get())

    def empty(shape, dtype=float):
        nbytes = int(np.prod(shape)) * np.dtype(dtype).itemsize
        return ndarray(np.ndarray(shape, dtype, gpu.allocate(nbytes)))

    def asarray(a):
        array = empty(a.shape, a.dtype)
        array._hidden[...] = a
        return array

    def zeros(shape, dtype=float):
        array = empty(shape, dtype)
        array._hidden[...] = 0
        return array

    return {each.__name__: each for each in (ndarray, empty, asarray, zeros)}


def _device(gpu):
    numbers = itertools.count()

    class Stream:
        def __init__(self, null=False, non_blocking=False):
            self.ptr = next(numbers) + (1 << 32) * non_blocking

        def synchronize(self):
            gpu.advance(self.ptr)

    null = Stream()

    class Device:
        id = 0

        def __enter__(self):
            return self

        def __exit__(self, *args):
            pass

        def synchronize(self):
            gpu.advance(0)

    class Module:
        def load(self, cubin):
            self._loaded = gpu.load(cubin)

        def get_function(self, name):
            def function(grid, block, args, shared_mem=0, stream=None):
                (blocks,), (threads,), (struct,) = grid, block, args
                assert 0 < blocks < 1 << 31
                assert threads in range(32, 1025, 32)
                assert struct.size == 1
                assert struct.nbytes <= 4096
                gpu.enqueue((stream or null).ptr, self._loaded, blocks, struct.tobytes())

            return function

    def get_current_stream():
        return null

    return {each.__name__: each for each in (Stream, Device, Module, get_current_stream)}


def _runtime(gpu):
    def getDeviceProperties(device):
        return {"name": b"a stand-in GPU", "major": 9, "minor": 0, "multiProcessorCount": 1}

    def memcpy(dst, src, size, kind):
        gpu.advance(0)
        gpu.copy(dst, src, size)

    def memcpyAsync(dst, src, size, kind, stream):
        if stream < 1 << 32:
            gpu.advance(stream)
        gpu.copy(dst, src, size)

    def memset(ptr, value, size):
        gpu.advance(0)
        ctypes.memset(gpu.host_address(ptr, size), value, size)

    def streamQuery(stream):
        return 0 if gpu.advance(stream, timeout=0.05) else _NOT_READY

    functions = (getDeviceProperties, memcpy, memcpyAsync, memset, streamQuery)
    return SimpleNamespace(
        memcpyDefault=4, memcpyDeviceToDevice=3, **{each.__name__: each for each in functions}
    )


def _nvrtc(gpu):
    def getVersion():
        return "stand-in", gpu.threads

    def getSupportedArchs():
        return 80, 90

    def createProgram(src, name, headers, include_names):
        return SimpleNamespace(source=src)

    def compileProgram(prog, options):
        prog.binary = gpu.build(prog.source, options)

    def getCUBIN(prog):
        return prog.binary

    def destroyProgram(prog):
        pass

    functions = (getVersion, getSupportedArchs, createProgram, compileProgram, getCUBIN, destroyProgram)
    return SimpleNamespace(NVRTCError=RuntimeError, **{each.__name__: each for each in functions})
