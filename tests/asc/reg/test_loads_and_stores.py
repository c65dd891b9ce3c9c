import numpy as np
import pytest

import ascgpu
from ascgpu import asc
from ascgpu.asc import reg
from tests.support.kernels import check_cases, draw, fault, run_cases

OUT = 2048
"""The byte at which results start."""
LOADS = [dist for dist in reg.LoadDist if "DINTLV" not in dist.name]
STORES = [dist for dist in reg.StoreDist if "INTLV" not in dist.name]


def parts(dist):
    kind, _, bits = dist.name[5:].partition("_B")
    return kind, np.dtype(f"u{int(bits or 8) // 8}")


@asc.reg.vf
def loaded(ub):
    value = reg.RegTensor(ub.dtype)
    reg.load_align(value, ub)
    return value


@asc.reg.vf
def every_load(ub, gm, start):
    value, other, whole = reg.RegTensor(ub.dtype), reg.RegTensor(ub.dtype), reg.create_mask(ub.dtype)
    out = ub[OUT:]
    for dist in LOADS:
        reg.load_align(value, ub[start:], dist=dist)
        out = reg.store_align(out, value, 256, whole)
    for dist in (reg.LoadDist.DIST_DINTLV_B8, reg.LoadDist.DIST_DINTLV_B16, reg.LoadDist.DIST_DINTLV_B32):
        reg.load_align(value, other, ub[start:], dist=dist)
        out = reg.store_align(reg.store_align(out, value, 256, whole), other, 256, whole)


def test_every_load_distribution(backend):
    def reference(ub, gm, start):
        rows = []
        for kind, dtype in map(parts, LOADS):
            m, per_block = ub[start:].view(dtype), 32 // dtype.itemsize
            lane = {
                "NORM": lambda m, i, e: m[i],
                "BRC": lambda m, i, e: m[0],
                "US": lambda m, i, e: m[i // 2],
                "DS": lambda m, i, e: m[2 * i],
                "UNPACK": lambda m, i, e: 0 if i % 2 else m[i // 2],
                "UNPACK4": lambda m, i, e: 0 if i % 4 else m[i // 4],
                "BLK": lambda m, i, e: m[i % e],
                "E2B": lambda m, i, e: m[i // e],
            }[kind]
            rows.append(np.array([lane(m, i, per_block) for i in range(8 * per_block)], dtype))
        rows += [
            ub[start : start + 512].view(f"u{size}")[odd::2].copy() for size in (1, 2, 4) for odd in (0, 1)
        ]
        ub[OUT : OUT + 256 * len(rows)] = np.concatenate([row.view(np.uint8) for row in rows])

    check_cases(every_load, reference, np.uint8, [(0,), (96,), (1504,)])


@asc.reg.vf
def every_store(ub, gm, mask_at):
    value, other, mask, out = loaded(ub), loaded(ub[256:]), reg.MaskReg(), ub[OUT:]
    reg.load_align(mask, ub[mask_at:])
    for dist in STORES:
        out = reg.store_align(out, value, 256, mask, dist=dist)
    for index, dist in enumerate(
        (reg.StoreDist.DIST_INTLV_B8, reg.StoreDist.DIST_INTLV_B16, reg.StoreDist.DIST_INTLV_B32)
    ):
        reg.store_align(out, value, other, reg.create_addr_reg(ub.dtype, index, 512), mask, dist=dist)


def test_every_store_distribution(backend):
    def reference(ub, gm, mask_at):
        bits, out = np.unpackbits(ub[mask_at : mask_at + 32], bitorder="little"), ub[OUT:]
        for kind, dtype in map(parts, STORES):
            size = dtype.itemsize
            stored = size // {"PACK": 2, "PACK4": 4}.get(kind, 1)
            for lane in range(256 // size):
                if lane == 0 if kind == "FIRST_ELEMENT" else bits[lane * size]:
                    out[lane * stored :][:stored] = ub[lane * size :][:stored]
            out = out[256:]
        for index, size in enumerate((1, 2, 4)):
            out[512 * index :][:512].view(f"u{size}")[:] = ub[:512].view(f"u{size}").reshape(2, -1).T.ravel()

    check_cases(every_store, reference, np.uint8, [(512,), (544,), (1024,)])


@asc.reg.vf
def addressing(ub, gm, step, row, column):
    value, whole, src = reg.RegTensor(ub.dtype), reg.create_mask(ub.dtype), ub[256:]
    for turn in range(3):
        src = reg.load_align(value, src, step, post_mode=reg.PostLiteral.POST_MODE_UPDATE)
        reg.store_align(ub[1024:], value, reg.create_addr_reg(ub.dtype, turn, 64), whole)
    reg.load_align(value, src, reg.create_addr_reg(ub.dtype, row, 64, column, 8))
    reg.store_align(ub[1216:], value, whole)
    reg.load_align(value, ub[row:], dist=reg.LoadDist.DIST_BRC_B32)
    reg.store_align(ub[1280 + column :], value, whole, dist=reg.StoreDist.DIST_FIRST_ELEMENT_B32)


def test_post_update_and_address_registers(backend):
    def reference(ub, gm, step, row, column):
        for turn, start in enumerate([0, step, 2 * step, 3 * step + 64 * row + 8 * column]):
            ub[1024 + 64 * turn :][:64] = ub[256 + start :][:64]
        ub[1280 + column] = ub[row]

    check_cases(
        addressing, reference, np.float32, draw(lambda pick: (8 * pick(-8, 8), pick(0, 5), pick(0, 7)), 8)
    )
    fault(addressing, (4, 0, 0), "misaligned-address", "The step is 16 bytes")


@asc.reg.vf
def block_strided(ub, gm, mask_at, count, load_stride, store_stride, repeat):
    value, mode = reg.RegTensor(ub.dtype), reg.DataCopyMode.DATA_BLOCK_COPY
    mask, _ = reg.update_mask(ub.dtype, count)
    if mask_at:
        reg.load_align(mask, ub[mask_at:])
    src = reg.load_align(value, ub, load_stride, repeat, mask, mode=mode)
    reg.store_align(ub[1024:], value, reg.create_mask(ub.dtype))
    reg.load_align(value, src, load_stride, repeat, mask, post_mode=reg.PostLiteral.POST_MODE_NORMAL)
    dst = reg.store_align(ub[2048:], value, store_stride, 40, mask, mode=mode)
    reg.load_align(value, ub, 1, mask)
    reg.store_align(dst, value, store_stride, mask, mode=mode)


def test_block_strides(backend):
    def prepare(ub, gm, mask_at, *_):
        ub[mask_at:][:16] &= np.repeat(np.array([0, -1, 0x0AAA, -1, 0, 1, -1, 0], np.int16), 2)

    def reference(ub, gm, mask_at, count, load_stride, store_stride, repeat):
        bits = np.unpackbits(ub[mask_at:][:16].view(np.uint8), bitorder="little")[::2]
        active = (bits if mask_at else np.arange(128) < count).reshape(8, 16).astype(bool)
        for block in range(8):
            ub[1024 + 16 * block :][:16] = ub[16 * block * load_stride :][:16] * active[block].any()
            for to, start in ((2048, 16 * (2 * repeat + block * load_stride)), (2688, 16 * block)):
                np.copyto(ub[to + 16 * block * store_stride :][:16], ub[start:][:16], where=active[block])

    cases = draw(
        lambda pick: (pick(0, 1) * 16 * pick(1, 9), pick(0, 150), pick(0, 4), pick(1, 4), pick(0, 5))
    )
    check_cases(block_strided, reference, np.int16, cases, prepare)
    run_cases(block_strided, np.int16, [(0, 16, 60000, 0, 0)])  # idle blocks may be anywhere
    fault(block_strided, (0, 17, 1, 0, 0), "operand-overlap", "`data_block_stride` is 0", np.int16)


def bits_at(ub, start, nbytes):
    return np.unpackbits(ub.view(np.uint8)[start : start + nbytes], bitorder="little")


@asc.reg.vf
def moved_masks(ub, start):
    mask, other, out, ureg = reg.MaskReg(), reg.MaskReg(), ub[OUT:], reg.UnalignRegForStore()
    for dist in (reg.MaskDist.DIST_NORM, reg.MaskDist.DIST_US, reg.MaskDist.DIST_DS):
        reg.load_align(mask, ub[start:], dist=dist)
        out = reg.store_align(out, mask, 32)
    for dtype, offset in ((asc.int16, 15), (asc.float32, 3)):
        reg.mask_gen_with_reg_tensor(dtype, other, loaded(ub[start:]), offset=offset)
        out = reg.store_align(reg.store_align(out, other, 32), reg.move_mask(dtype), 32)
    reg.move(other, other, mask)
    out = reg.store_align(out, other, 32)
    reg.move(other, mask)
    out = reg.store_align(out, other, 16, dist=reg.MaskDist.DIST_PACK)
    out = reg.store_unalign(out.reinterpret_cast(asc.half), mask, ureg)
    out = reg.store_unalign(out.reinterpret_cast(asc.float32), mask, ureg)
    reg.store_unalign_post(out, ureg, 0)


@asc.jit
def with_vector_mask(ub, gm, start):
    words = ub[start:].reinterpret_cast(asc.uint64)
    asc.set_vector_mask(words.get_value(1), words.get_value(0), asc.half, asc.MaskMode.NORMAL)
    moved_masks(ub, start)


def test_masks_to_and_from_memory_and_registers(backend):
    def reference(ub, gm, start):
        bits = bits_at(ub, start, 256)
        mask, generated = bits[:512:2], bits[192:256].repeat(4)
        rows = [
            bits[:256],
            bits[:128].repeat(2),
            mask,
            bits[1920:].repeat(2),
            bits[:128].repeat(2),
            generated,
        ]
        packed = np.packbits(
            np.concatenate([*rows, bits[:64].repeat(4), generated & mask, mask[::2], mask[::2], mask[::4]]),
            bitorder="little",
        )
        ub[OUT:][: len(packed)] = packed

    check_cases(with_vector_mask, reference, np.uint8, [(0,), (32,), (992,)])


@asc.reg.vf
def unaligned(ub, gm, start, step, to, finish, *counts):
    value, reader, writer = reg.RegTensor(ub.dtype), reg.UnalignRegForLoad(), reg.UnalignRegForStore()
    src, dst = ub[start:], ub[4096 // ub.dtype.sizeof() + to :]
    if finish != 2:
        reg.load_unalign_pre(reader, src)
    for count in counts:
        src = reg.load_unalign(value, reader, src, step)
        dst = reg.store_unalign(dst, value, writer, count)
    if finish:
        dst = reg.store_unalign_post(dst[finish // 3 :], writer, 5)
        reg.load(value, src)
        reg.store(dst, value, counts[0])


def unaligned_reference(ub, gm, start, step, to, finish, *counts):
    to += 4096 // ub.itemsize
    stream = np.concatenate([ub[start + turn * step :][:count] for turn, count in enumerate(counts)])
    arrived = (
        len(stream) if finish else max(0, (to + len(stream)) * ub.itemsize // 32 * 32 // ub.itemsize - to)
    )
    ub[to:][:arrived] = stream[:arrived]
    if finish:
        ub[to + arrived + 5 :][: counts[0]] = ub[start + len(counts) * step :][: counts[0]]


@pytest.mark.parametrize("dtype", [np.uint8, np.float32, np.int64])
def test_unaligned_streams(backend, dtype):
    lanes = 256 // np.dtype(dtype).itemsize
    cases = draw(
        lambda pick: (
            pick(0, 99),
            pick(0, lanes),
            pick(0, 99),
            1,
            *(pick(0, (3, lanes)[pick(0, 1)]) for _ in range(4)),
        )
    )
    check_cases(unaligned, unaligned_reference, dtype, cases)


def test_unaligned_streams_that_are_not_begun_or_ended(backend):
    with pytest.warns(ascgpu.KernelWarning, match="The last 12 bytes of a store_unalign never reach UB"):
        check_cases(unaligned, unaligned_reference, np.float32, [(1, 2, 3, 0, 1, 2, 3, 10)])
    fault(unaligned, (0, 0, 0, 2, 1, 1, 1, 1), "unaligned-state", "load_unalign_pre must come first")
    fault(unaligned, (0, 0, 0, 3, 1, 1, 1, 1), "unaligned-state", "end at 4112, and the pointer is at 4116")
    fault(unaligned, (0, 0, 0, 1, 65, 1, 1, 1), "param-range", "`count` is 65, and must be from 0 to 64")


@asc.reg.vf
def unaligned_by_address_register(ub, gm, count):
    value, reader, writer = reg.RegTensor(ub.dtype), reg.UnalignRegForLoad(), reg.UnalignRegForStore()
    offset = reg.create_addr_reg(ub.dtype, 0, count)
    reg.load_unalign_pre(reader, ub[1:], offset)
    for turn in range(3):
        offset = reg.create_addr_reg(ub.dtype, turn, count)
        reg.load_unalign(value, reader, ub[1:], offset, 99)
        reg.store_unalign(ub[1003:], value, writer, offset)
    reg.store_unalign_post(ub[1003:], writer, offset)


def test_unaligned_streams_by_address_register(backend):
    def reference(ub, gm, count):
        ub[1003:][: 3 * count] = ub[1:][: 3 * count]

    check_cases(unaligned_by_address_register, reference, np.int32, [(1,), (21,), (64,)])


def test_discarding_a_moved_pointer_is_an_error(interpreted):
    @asc.reg.vf
    def body(ub, gm):
        reg.load_align(reg.RegTensor(ub.dtype), ub, 64)

    with pytest.raises(ascgpu.CompileError, match="assign its result"):
        run_cases(body, np.float32, [()])
