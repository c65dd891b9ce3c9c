"""Loads and stores at any element's address."""

from __future__ import annotations

from ...check.kinds import Severity
from ...check.require import require
from ...chips import BLOCK
from ...dtypes import bool_, uint8, uint32, uint64
from ...ir import builder
from ...ir.access import ONE, ZERO, Access, Load, Memory, Scope
from ...ir.arithmetic import const, maximum, minimum, where
from ...ir.builder import stateful
from ...ir.control import branch
from ...ir.expr import Expr, known
from ...ir.merge import Stateful
from ..core import CoreState
from ..define import fit, forms, in_memory, multiple_of, must_use, same_dtype, wide, within
from ..signatures import Integer
from ..tensors import LocalTensor
from .addressing import AddrReg, Offset, PostLiteral, addressed
from .loads import load_whole
from .mask_moves import bit_for_each_lane, thinned
from .masks import MaskReg
from .registers import RegTensor, register_instruction, stored_as
from .special import Squeezed

_UPDATE = PostLiteral.POST_MODE_UPDATE


@stateful
class UnalignRegForLoad(Stateful):
    """Loads read memory itself, so this only knows whether `load_unalign_pre` has been called."""

    primed: Expr = const(False, bool_)


@register_instruction
def load_unalign_pre(ureg: UnalignRegForLoad, src: LocalTensor, offset: AddrReg | None = None) -> None:
    in_memory("UB", src=src)
    ureg.primed = const(True, bool_)


@register_instruction
def load_unalign(
    dst: RegTensor, ureg: UnalignRegForLoad, src: LocalTensor, offset: Offset = None, inc: Integer = 0
) -> LocalTensor | None:
    """Load the 256 bytes at any element. `offset` is as for `load_align`; `inc` is ignored."""
    require(ureg.primed, "unaligned-state", "load_unalign_pre must come first.")
    return addressed(src, offset, _UPDATE, 1, lambda src: load_whole(dst, src, align=1))


@register_instruction
def load(dst: RegTensor, src: LocalTensor) -> None:
    """`load_unalign_pre` and `load_unalign` in one."""
    addressed(src, None, _UPDATE, 1, lambda src: load_whole(dst, src, align=1))


@stateful
class HeldBytes(CoreState):
    """How many bytes wait in all the unaligned-store registers."""

    count: Expr = ZERO

    def at_end_of_function(self) -> None:
        require(
            self.count == 0,
            "unaligned-state",
            lambda count: (
                f"The last {count} bytes of a store_unalign never reach UB; call store_unalign_post."
            ),
            self.count,
            severity=Severity.WARNING,
        )
        self.count = ZERO


@stateful
class UnalignRegForStore(Stateful):
    """Holds what has been stored since the last block boundary, each byte at its place in the block."""

    copyable = False
    end: Expr
    """The address just past the held bytes."""
    count: Expr

    @register_instruction
    def __init__(self) -> None:
        self.end = self.count = ZERO
        self._memory = Memory("held", Scope.REGISTER, BLOCK)

    def _held(self, address: Expr) -> Access:
        return Access(self._memory, uint8, offset=wide(address & (BLOCK - 1)), strides=(ONE,))

    def _hold(self, count: Expr) -> None:
        total = HeldBytes.of_core()
        total.count, self.count = wide(total.count + count - self.count), wide(count)

    def require_at(self, dst: LocalTensor) -> None:
        require(
            (self.count == 0) | (self.end == dst.start),
            "unaligned-state",
            lambda end, start: f"The register holds bytes that end at {end}, and the pointer is at {start}.",
            *(self.end, dst.start),
            severity=Severity.FATAL,
        )

    def flush(self, dst: LocalTensor) -> None:
        first = wide(self.end - self.count)
        target = dst.access("dst", [1], dtype=uint8, at=first - dst.start, align=1)
        builder.store([self.count], (target, Load(self._held(first))))
        self._hold(ZERO)

    def append(self, dst: LocalTensor, src: RegTensor, nbytes: Expr) -> None:
        """Store what lies below the last block boundary, and hold the rest."""
        self.require_at(dst)
        end = wide(dst.start + nbytes)
        direct = wide(minimum(maximum((end & -BLOCK) - dst.start, 0), nbytes))

        def pass_boundary() -> None:
            self.flush(dst)
            builder.store([direct], (dst.access("dst", [1], dtype=uint8, align=1), src.read(uint8)))

        branch(direct > 0, pass_boundary)
        builder.store([nbytes - direct], (self._held(dst.start + direct), Load(src.access(uint8, at=direct))))
        self._hold(self.count + nbytes - direct)
        self.end = end


def _first_lanes(src: RegTensor, count: Integer) -> Expr:
    lanes = fit("count", count, uint32)
    within("count", lanes, 0, src.lanes)
    return wide(minimum(lanes, src.lanes))


def _store_lanes(dst: LocalTensor, src: RegTensor, ureg: UnalignRegForStore, count: Integer) -> LocalTensor:
    """Store the first `count` lanes, and return the pointer past them. A partial block waits in `ureg`."""
    in_memory("UB", dst=dst)
    nbytes = wide(_first_lanes(src, count) * same_dtype(dst=dst, src=src).size)
    ureg.append(dst, src, nbytes)
    return must_use(dst.moved(nbytes))


def _store_at(dst: LocalTensor, src: RegTensor, ureg: UnalignRegForStore, offset: AddrReg) -> None:
    """Store at an address register's offset, as many lanes as its last stride."""
    _store_lanes(dst.moved(offset.offset), src, ureg, offset.step // dst.dtype.size)


def _store_mask(dst: LocalTensor, mask: MaskReg, ureg: UnalignRegForStore) -> LocalTensor:
    """Store one bit for each lane of the pointer's type, and return the pointer past them."""
    in_memory("UB", dst=dst)
    words, packed = thinned(list(mask.words), bit_for_each_lane(dst.dtype)), RegTensor(uint64)
    multiple_of("the address of dst", dst.start, 8 * len(words), "misaligned-address")
    builder.store((), *((packed.access(uint64, (), 8 * each), word) for each, word in enumerate(words)))
    ureg.append(dst, packed, wide(8 * len(words)))
    return must_use(dst.moved(8 * len(words)))


def _store_squeezed(
    dst: LocalTensor, src: RegTensor, ureg: UnalignRegForStore, *, post_mode: PostLiteral = _UPDATE
) -> None:
    """Store what the last `squeeze` kept: after those before it, or in POST_MODE_NORMAL at the pointer."""
    in_memory("UB", dst=dst)
    same_dtype(dst=dst, src=src)
    state = Squeezed.of_core()
    require(
        state.waiting >= 0, "unaligned-state", "A squeeze with STORE_REG must come before each such store."
    )
    nbytes = wide(maximum(state.waiting, 0))
    ureg.append(dst.moved(state.total - nbytes) if post_mode is _UPDATE else dst, src, nbytes)
    state.waiting = wide(-1)


store_unalign = forms("store_unalign", "V", _store_lanes, _store_at, _store_mask, _store_squeezed, where="vf")


@register_instruction
def store_unalign_post(dst: LocalTensor, ureg: UnalignRegForStore, offset: Offset = None) -> LocalTensor:
    """Store what `ureg` holds, which ends at the pointer. Then return the pointer, `offset` elements on.

    With no offset, the bytes may instead end AR bytes past the pointer.
    """
    in_memory("UB", dst=dst)
    if offset is None:
        ureg.require_at(dst.moved(where(ureg.end == dst.start, 0, Squeezed.of_core().total)))
    elif not isinstance(offset, AddrReg):
        ureg.require_at(dst)
    ureg.flush(dst)
    return dst if isinstance(offset, AddrReg | None) or known(offset) == 0 else must_use(dst[offset])


@register_instruction
def store(dst: LocalTensor, src: RegTensor, count: Integer | None = None) -> None:
    """Store the first `count` lanes, or all, at any element."""
    in_memory("UB", dst=dst)
    same_dtype(dst=dst, src=src)
    builder.store(
        [_first_lanes(src, src.lanes if count is None else count)],
        (dst.access("dst", [1], dtype=stored_as(dst.dtype), align=1), src.read()),
    )
