"""NVRTC, called directly: CuPy's own route forces float32 subnormals to zero. It needs no GPU."""

from __future__ import annotations

from ..errors import BackendError
from .interface import Compiler

THREADS = 512
"""CUDA threads in one simulated core."""


class CudaCompiler(Compiler):
    def __init__(self, capability: int) -> None:
        """Compile for a compute capability such as 90, as PTX if this NVRTC is too old to know it."""
        from cupy.cuda import nvrtc

        self._nvrtc = nvrtc
        known = nvrtc.getSupportedArchs()
        if capability < min(known):
            raise BackendError(f"this NVRTC cannot compile for sm_{capability}; install ascgpu[cuda12]")
        self._exact = capability in known
        older = max(each for each in known if each <= capability)
        target = f"sm_{capability}" if self._exact else f"compute_{older}"
        self.options = [
            f"-arch={target}",
            "--std=c++17",
            "--fmad=false",
            "--ftz=false",
            f"-DTHREADS={THREADS}",
        ]
        self.identity = repr(("nvrtc", nvrtc.getVersion(), self.options))

    def compile(self, source: str) -> bytes:
        nvrtc = self._nvrtc
        program = nvrtc.createProgram(source, "kernel.cu", (), ())
        try:
            nvrtc.compileProgram(program, self.options)
            return bytes(nvrtc.getCUBIN(program) if self._exact else nvrtc.getPTX(program))
        except nvrtc.NVRTCError as error:
            raise BackendError(f"NVRTC failed:\n{nvrtc.getProgramLog(program)[-2000:]}") from error
        finally:
            nvrtc.destroyProgram(program)
