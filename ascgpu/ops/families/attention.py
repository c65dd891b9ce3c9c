"""The attention operators. A query that sees no key gives zeros, whatever `inner_precise` is."""

from __future__ import annotations

from typing import Annotated, TypeAlias

from ...dtypes import bfloat16, bool_, float16, float32, int8, int32, int64, uint8, uint64
from .. import rules, xp
from ..lazy.tensor import Tensor
from ..parameters import Ints
from ..table import CHIP_FLOATS, Output, Typing, operator
from . import attention_batches as batches
from . import attention_inference as inference
from .attention_batches import Attention, Sparsity, by_heads, in_layout, lengths_of
from .attention_core import UNLIMITED
from .attention_inference import Cache
from .optionals import given, refuse_given

Hiding: TypeAlias = Annotated[Tensor, (bool_, int8, uint8)]
"""A mask that is true where a query does not see a key."""
Table: TypeAlias = Annotated[Tensor, (int32,)]
Refused: TypeAlias = Annotated[Tensor, (*CHIP_FLOATS, int8, uint8, int64, uint64)]

_HALVES = (float16, bfloat16)
_DECODING_LAYOUTS = ("BSH", "BSND", "BNSD")
_PROMPT_LAYOUTS = (*_DECODING_LAYOUTS, "BNSD_BSND", "TND")
_FUSED_LAYOUTS = (*_PROMPT_LAYOUTS, "BSH_NBSD", "BSND_NBSD", "BNSD_NBSD", "TND_NTD", "NTD_TND")
_STATISTIC_COPIES = 8


@operator(
    "FlashAttentionScore",
    CHIP_FLOATS,
    Typing.SAME,
    outputs=[
        Output("softmax_max", float32, optional=True),
        Output("softmax_sum", float32, optional=True),
        Output("softmax", optional=True),
        "attention",
    ],
)
def flash_attention_score(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    real_shift: Tensor | None = None,
    drop_mask: Refused | None = None,
    padding_mask: Refused | None = None,
    atten_mask: Hiding | None = None,
    prefix: Ints | None = None,
    scale_value: float = 1.0,
    keep_prob: float = 1.0,
    pre_tokens: int = UNLIMITED,
    next_tokens: int = UNLIMITED,
    head_num: int = 1,
    input_layout: str = "BSH",
    inner_precise: int = 0,
    sparse_mode: int = 0,
) -> tuple[Tensor, Tensor, None, Tensor]:
    """`softmax(scale_value * (query @ key.mT + real_shift)) @ value`, after each row's softmax statistics.

    `atten_mask` is true where a key is hidden; without it `sparse_mode` and the band have no effect. In
    modes 2, 3, 4 and 6 it is compressed: its shape is checked, but it is not read, as the mode says what it
    holds. The third output is never written. Dropout is refused.
    """
    rules.not_implemented(drop_mask=drop_mask, padding_mask=padding_mask)
    rules.require(keep_prob == 1, f"`keep_prob` is {keep_prob}, and must be 1: dropout is not implemented")
    rules.one_of("inner_precise", inner_precise, range(3))
    layout = rules.one_of("input_layout", input_layout, ("BSH", "SBH", "BSND", "BNSD"))
    rules.at_least("head_num", head_num, 1)
    query = by_heads("query", query, layout, head_num)
    batch, _, rows, width = query.shape
    rules.has_rank("key", key, len(layout))
    key_heads = key.shape[-1] // max(width, 1) if "H" in layout else key.shape[layout.index("N")]
    rules.require(
        key_heads and head_num % key_heads == 0,
        f"`key` has {key_heads} heads, which must divide `head_num`, {head_num}",
    )
    key, value = by_heads("key", key, layout, key_heads), by_heads("value", value, layout, key_heads)
    batches.require_matching(query, key, value, batch)
    sparsity = Sparsity(
        given(atten_mask), rules.one_of("sparse_mode", sparse_mode, range(7)), pre_tokens, next_tokens
    )
    keys, prefixed = [key.shape[2]] * batch, sparse_mode >= batches.PREFIX and sparsity.mask is not None
    rules.require(prefix or not prefixed, f"`prefix` is needed when `sparse_mode` is {sparse_mode}")
    prefixes = lengths_of("prefix", prefix, keys) if prefixed else [0] * batch
    runs = batches.runs_of(query, key, value, [rows] * batch, keys, prefixes)
    bias = None if (shift := given(real_shift)) is None else shift * scale_value
    out, *statistics = Attention(scale_value, sparsity, "real_shift", bias, statistics=True).padded(
        runs, rows
    )
    peak, total = (
        xp.broadcast_to(in_layout(each, "BNSD"), (batch, head_num, rows, _STATISTIC_COPIES))
        for each in statistics
    )
    return peak, total, None, in_layout(out, layout)


@operator("PromptFlashAttentionV3", _HALVES, Typing.SAME, outputs=["attention"])
def prompt_flash_attention_v3(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    pse_shift: Tensor | None = None,
    atten_mask: Hiding | None = None,
    actual_seq_lengths: Ints | None = None,
    actual_seq_lengths_kv: Ints | None = None,
    deq_scale1: Refused | None = None,
    quant_scale1: Refused | None = None,
    deq_scale2: Refused | None = None,
    quant_scale2: Refused | None = None,
    quant_offset2: Refused | None = None,
    num_heads: int = 1,
    scale_value: float = 1.0,
    pre_tokens: int = UNLIMITED,
    next_tokens: int = UNLIMITED,
    input_layout: str = "BSH",
    num_key_value_heads: int = 0,
    sparse_mode: int = 0,
    inner_precise: int = 0,
) -> Tensor:
    """`softmax(scale_value * query @ key.mT + pse_shift) @ value`, for whole prompts.

    `atten_mask` is true where a key is hidden. In sparse modes 2 to 4 it is compressed: its shape is checked,
    but it is not read, as the mode says what it holds. Rows past a sequence's length give zeros.
    Quantisation is refused.
    """
    refuse_given(
        deq_scale1=deq_scale1,
        quant_scale1=quant_scale1,
        deq_scale2=deq_scale2,
        quant_scale2=quant_scale2,
        quant_offset2=quant_offset2,
    )
    rules.one_of("inner_precise", inner_precise, range(4))
    layout = rules.one_of("input_layout", input_layout, _PROMPT_LAYOUTS)
    sparsity = inference.prompt_sparsity(atten_mask, sparse_mode, pre_tokens, next_tokens)
    attention = Attention(scale_value, sparsity, "pse_shift", given(pse_shift), statistics=False)
    cache = Cache([key], [value], num_key_value_heads, "actual_seq_lengths_kv", actual_seq_lengths_kv)
    return inference.attend(attention, query, cache, layout, num_heads, actual_seq_lengths)[0]


@operator("IncreFlashAttentionV4", _HALVES, Typing.SAME, outputs=["attention"])
def incre_flash_attention_v4(
    query: Tensor,
    key: list[Tensor],
    value: list[Tensor],
    pse_shift: Tensor | None = None,
    atten_mask: Hiding | None = None,
    actual_seq_lengths: Ints | None = None,
    dequant_scale1: Refused | None = None,
    quant_scale1: Refused | None = None,
    dequant_scale2: Refused | None = None,
    quant_scale2: Refused | None = None,
    quant_offset2: Refused | None = None,
    antiquant_scale: Refused | None = None,
    antiquant_offset: Refused | None = None,
    blocktable: Table | None = None,
    kv_padding_size: Refused | None = None,
    num_heads: int = 1,
    scale_value: float = 1.0,
    input_layout: str = "BSH",
    num_key_value_heads: int = 0,
    block_size: int = 0,
    inner_precise: int = 1,
) -> Tensor:
    """Attention of one new token in each sequence to a cache of keys and values, which may be paged.

    The lists hold one tensor, or one for each sequence. Quantisation and left padding are refused.
    """
    refuse_given(
        dequant_scale1=dequant_scale1,
        quant_scale1=quant_scale1,
        dequant_scale2=dequant_scale2,
        quant_scale2=quant_scale2,
        quant_offset2=quant_offset2,
        antiquant_scale=antiquant_scale,
        antiquant_offset=antiquant_offset,
        kv_padding_size=kv_padding_size,
    )
    rules.one_of("inner_precise", inner_precise, range(2))
    layout = rules.one_of("input_layout", input_layout, _DECODING_LAYOUTS)
    rules.require(
        inference.is_one_token(query, layout),
        f"`query` has shape {list(query.shape)}, and its S in {layout} must be 1",
    )
    attention = Attention(
        scale_value, inference.token_sparsity(atten_mask), "pse_shift", given(pse_shift), statistics=False
    )
    pages = inference.pages_of("blocktable", blocktable, block_size)
    cache = Cache(key, value, num_key_value_heads, "actual_seq_lengths", actual_seq_lengths, pages)
    return inference.attend(attention, query, cache, layout, num_heads, None)[0]


@operator(
    "FusedInferAttentionScoreV3",
    _HALVES,
    Typing.SAME,
    outputs=["attention", Output("softmax_lse", float32, optional=True)],
)
def fused_infer_attention_score_v3(
    query: Tensor,
    key: list[Tensor],
    value: list[Tensor],
    pse_shift: Tensor | None = None,
    atten_mask: Hiding | None = None,
    actual_seq_lengths: Ints | None = None,
    actual_seq_lengths_kv: Ints | None = None,
    deq_scale1: Refused | None = None,
    quant_scale1: Refused | None = None,
    deq_scale2: Refused | None = None,
    quant_scale2: Refused | None = None,
    quant_offset2: Refused | None = None,
    antiquant_scale: Refused | None = None,
    antiquant_offset: Refused | None = None,
    block_table: Table | None = None,
    query_padding_size: Refused | None = None,
    kv_padding_size: Refused | None = None,
    key_antiquant_scale: Refused | None = None,
    key_antiquant_offset: Refused | None = None,
    value_antiquant_scale: Refused | None = None,
    value_antiquant_offset: Refused | None = None,
    key_shared_prefix: Refused | None = None,
    value_shared_prefix: Refused | None = None,
    actual_shared_prefix_len: Ints | None = None,
    query_rope: Refused | None = None,
    key_rope: Refused | None = None,
    key_rope_antiquant_scale: Refused | None = None,
    num_heads: int = 1,
    scale_value: float = 1.0,
    pre_tokens: int = UNLIMITED,
    next_tokens: int = UNLIMITED,
    input_layout: str = "BSH",
    num_key_value_heads: int = 0,
    sparse_mode: int = 0,
    inner_precise: int = 0,
    block_size: int = 0,
    antiquant_mode: int = 0,
    softmax_lse_flag: bool = False,
    key_antiquant_mode: int = 0,
    value_antiquant_mode: int = 0,
) -> tuple[Tensor, Tensor | None]:
    """Attention for prompts or for single tokens, and if asked each row's `log(sum(exp(scores)))`.

    For single tokens `sparse_mode`, the band and `actual_seq_lengths` have no effect, and `atten_mask` must
    have one row, unless sequences are packed. Otherwise the compressed mask of sparse modes 2 to 4 has its
    shape checked, but is not read.
    Quantisation, left padding, shared prefixes and separate rotary parts are refused.
    """
    refuse_given(
        deq_scale1=deq_scale1,
        quant_scale1=quant_scale1,
        deq_scale2=deq_scale2,
        quant_scale2=quant_scale2,
        quant_offset2=quant_offset2,
        antiquant_scale=antiquant_scale,
        antiquant_offset=antiquant_offset,
        query_padding_size=query_padding_size,
        kv_padding_size=kv_padding_size,
        key_antiquant_scale=key_antiquant_scale,
        key_antiquant_offset=key_antiquant_offset,
        value_antiquant_scale=value_antiquant_scale,
        value_antiquant_offset=value_antiquant_offset,
        key_shared_prefix=key_shared_prefix,
        value_shared_prefix=value_shared_prefix,
        query_rope=query_rope,
        key_rope=key_rope,
        key_rope_antiquant_scale=key_rope_antiquant_scale,
    )
    rules.not_implemented(actual_shared_prefix_len=actual_shared_prefix_len or None)
    rules.one_of("antiquant_mode", antiquant_mode, range(2))
    rules.one_of("key_antiquant_mode", key_antiquant_mode, range(7))
    rules.one_of("value_antiquant_mode", value_antiquant_mode, range(7))
    rules.one_of("inner_precise", inner_precise, range(4))
    layout = rules.one_of("input_layout", input_layout, _FUSED_LAYOUTS)
    if inference.is_one_token(query, layout):
        sparsity, actual_seq_lengths = inference.token_sparsity(atten_mask), None
    else:
        sparsity = inference.prompt_sparsity(atten_mask, sparse_mode, pre_tokens, next_tokens)
    attention = Attention(scale_value, sparsity, "pse_shift", given(pse_shift), softmax_lse_flag)
    pages = inference.pages_of("block_table", block_table, block_size)
    cache = Cache(key, value, num_key_value_heads, "actual_seq_lengths_kv", actual_seq_lengths_kv, pages)
    return inference.attend(attention, query, cache, layout, num_heads, actual_seq_lengths)
