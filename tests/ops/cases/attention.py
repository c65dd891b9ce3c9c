import itertools

import numpy as np

from tests.support.operator_cases import Call, Case, T

UNLIMITED = 2**31 - 1
FLOAT16, FLOAT32 = ["float16"], ["float32"]


def to_bnsd(x, layout, heads):
    if "H" in layout:
        x, layout = x.reshape(*x.shape[:-1], heads, x.shape[-1] // heads), layout.replace("H", "ND")
    if "T" in layout:
        x, layout = x[None], "B" + layout.replace("T", "S")
    return np.einsum(f"{layout}->BNSD", x)


def from_bnsd(x, layout):
    if "T" in layout:
        return np.einsum(f"NTD->{layout}", x[0])
    x = np.einsum(f"BNSD->{layout.replace('H', 'ND')}", x)
    return x.reshape(*x.shape[:2], x.shape[2] * x.shape[3]) if "H" in layout else x


def cut(x, sequence, rows, keys):
    x = x.reshape(1, 1, *x.shape) if x.ndim == 2 else x[:, None] if x.ndim == 3 else x
    return x[sequence % len(x), :, :rows, :keys]


def hidden(
    mask, sequence, rows, keys, sparse_mode=0, pre_tokens=UNLIMITED, next_tokens=UNLIMITED, prefix=None
):
    if mask is None:
        return False
    i, j = np.ogrid[:rows, :keys]
    i = i + (keys - rows) * (sparse_mode >= 3)
    outside = (j < i - pre_tokens) | (j > i + next_tokens)
    if sparse_mode < 2:
        return (cut(mask, sequence, rows, keys) != 0) | (outside & (sparse_mode == 0))
    return outside if sparse_mode == 4 else (j > i) & (j >= (prefix[sequence] if prefix else 0))


def one_sequence(query, key, value, scale, bias, mask, sequence, **sparsity):
    key, value = (x.repeat(len(query) // len(x), 0) for x in (key, value))
    scores = scale * query @ key.mT
    scores = scores if bias is None else scores + cut(bias, sequence, *scores.shape[1:])
    scores = np.where(hidden(mask, sequence, *scores.shape[1:], **sparsity), -np.inf, scores)
    peak = scores.max(-1, keepdims=True, initial=-np.inf)
    weights = np.exp(scores - np.where(peak == -np.inf, 0, peak))
    total = weights.sum(-1, keepdims=True)
    return weights @ value / np.where(total == 0, 1, total), peak, total


def flash_attention_score(
    query,
    key,
    value,
    real_shift=None,
    atten_mask=None,
    scale_value=1.0,
    head_num=1,
    input_layout="BSH",
    **sparsity,
):
    query = to_bnsd(query, input_layout, head_num)
    key, value = (to_bnsd(x, input_layout, key.shape[-1] // query.shape[-1]) for x in (key, value))
    bias = None if real_shift is None else real_shift * scale_value
    results = [
        one_sequence(*each, scale_value, bias, atten_mask, at, **sparsity)
        for at, each in enumerate(zip(query, key, value, strict=True))
    ]
    out, peak, total = map(np.stack, zip(*results, strict=True))
    return peak.repeat(8, -1), total.repeat(8, -1), None, from_bnsd(out, input_layout)


def places(lengths, batch, packed):
    """Each sequence's index by heads."""
    if packed:
        return [(0, slice(None), slice(*ends)) for ends in itertools.pairwise([0, *lengths])]
    lengths = (lengths or [None]) * batch
    return [(at, slice(None), slice(lengths[at])) for at in range(batch)]


def fused(
    query,
    key,
    value,
    pse_shift=None,
    atten_mask=None,
    actual_seq_lengths=None,
    actual_seq_lengths_kv=None,
    block_table=None,
    num_heads=1,
    scale_value=1.0,
    input_layout="BSH",
    num_key_value_heads=0,
    block_size=0,
    softmax_lse_flag=False,
    quant_offset2=None,
    **sparsity,
):
    layouts, packed = input_layout.split("_"), "T" in input_layout
    query = to_bnsd(query, layouts[0], num_heads)
    queries = places(actual_seq_lengths, len(query), packed)
    if query.shape[2] == 1 and atten_mask is not None and atten_mask.ndim == 2:
        atten_mask = atten_mask[:, None]

    def sequences(tensors):
        layout = layouts[0] if block_table is None else "BNSD" if tensors[0].ndim == 4 else "BSH"
        whole = [each for x in tensors for each in to_bnsd(x, layout, num_key_value_heads or num_heads)]
        if block_table is not None:
            whole = [np.concatenate([whole[block] for block in row], 1) for row in block_table]
        spans = places(actual_seq_lengths_kv, len(queries), packed and block_table is None)
        return [whole[at][:, span] for at, _, span in spans]

    keys, values = sequences(key), sequences(value)
    out, lse = np.zeros((*query.shape[:3], values[0].shape[-1])), np.full((*query.shape[:3], 1), -np.inf)
    for at, place in enumerate(queries):
        arguments = query[place], keys[at], values[at], scale_value, pse_shift, atten_mask, at
        out[place], peak, total = one_sequence(*arguments, **sparsity)
        lse[place] = peak + np.log(total)
    return from_bnsd(out, layouts[-1]), from_bnsd(
        lse, "TND" if packed else "BNSD"
    ) if softmax_lse_flag else None


def prompt(query, key, value, *args, **options):
    return fused(query, [key], [value], *args, **options)[0]


def incremental(*args, actual_seq_lengths=None, blocktable=None, **options):
    return fused(*args, actual_seq_lengths_kv=actual_seq_lengths, block_table=blocktable, **options)[0]


def plain(query, key, value, scale_value, **_):
    """The baseline, in BNSD and without masks."""
    key, value = (x[0] if isinstance(x, list) else x for x in (key, value))
    scores = (query * scale_value) @ key.mT
    scores -= scores.max(-1, keepdims=True)
    np.exp(scores, out=scores)
    return scores @ value / scores.sum(-1, keepdims=True)


def U(*shape, **options):
    return T(shape, -2, 2, **options)


def mask(*shape, dtype="bool"):
    return T(shape, 0, 1, dtype)


def table(*rows):
    return T(values=rows, dtype="int32")


def listed(query, key, *args, **options):
    return Call(query, [key], [key], *args, **options)


CAUSAL = T(values=~np.tri(2048, dtype=bool), dtype="bool")
PREFIXED = T(values=np.vstack([CAUSAL.values, np.tile(np.arange(2048) >= 1024, (1024, 1))]), dtype="bool")
BNSD = {"num_heads": 4, "num_key_value_heads": 2, "input_layout": "BNSD", "scale_value": 0.3}
Q, KV, TOKEN = U(2, 4, 5, 8), U(2, 2, 9, 8), U(2, 4, 1, 8)
PACKED = BNSD | {"input_layout": "TND", "actual_seq_lengths": [3, 3, 7], "actual_seq_lengths_kv": [4, 6, 11]}
PAGED = BNSD | {"block_size": 4, "actual_seq_lengths": [9, 4]}
SMALL = [U(1, 3, 8)] * 3
LONG, LARGE = U(1, 16, 1024, 128), {"input_layout": "BNSD", "scale_value": 0.09}


def sparse(rows, keys, atten_mask, **options):
    return Call(U(2, rows, 8), U(2, keys, 8), U(2, keys, 8), atten_mask=atten_mask, only=FLOAT32, **options)


CASES = {
    "FlashAttentionScore": Case(
        flash_attention_score,
        [
            Call(
                U(2, 7, 32),
                U(2, 11, 16),
                U(2, 11, 10),
                U(1, 4, 7, 11),
                atten_mask=mask(2, 1, 7, 11),
                scale_value=0.3,
                head_num=4,
            ),
            Call(
                U(5, 2, 12, special=[np.nan]),
                U(3, 2, 12),
                U(3, 2, 12),
                U(2, 3, 1, 3),
                head_num=3,
                input_layout="SBH",
            ),
            sparse(300, 300, CAUSAL, sparse_mode=2),
            sparse(9, 6, CAUSAL, sparse_mode=3),
            sparse(140, 150, CAUSAL, sparse_mode=4, pre_tokens=9, next_tokens=-3),
            sparse(6, 9, mask(6, 9, dtype="uint8"), pre_tokens=2, next_tokens=1),
            sparse(6, 9, PREFIXED, sparse_mode=6, prefix=[5, 7]),
            sparse(3, 4, None, sparse_mode=2),
            sparse(3, 0, None),
            sparse(0, 3, None),
        ],
        rejects=[
            (Call(*SMALL, drop_mask=mask(8, dtype="uint8")), "`drop_mask` is not implemented"),
            (Call(*SMALL, keep_prob=0.9), "`keep_prob` is 0.9"),
            (Call(*SMALL, input_layout="TND"), "`input_layout` is 'TND'"),
            (Call(*SMALL, head_num=0), "`head_num` is 0"),
            (Call(*SMALL, head_num=3), "`query` has rows of 8, which 3 heads do not divide"),
            (
                Call(Q, KV, KV, head_num=2, input_layout="BNSD"),
                "`query` has 4 heads in layout BNSD, and must have 2",
            ),
            (Call(U(1, 3, 8), U(1, 3, 6), U(1, 3, 6), head_num=4), "`key` has 3 heads"),
            (
                Call(U(1, 3, 8), U(2, 3, 8), U(2, 3, 8)),
                "`key` has batch, heads, length and head size [2, 1, 3, 8]",
            ),
            (Call(U(1, 3, 8), U(1, 3, 8), U(1, 4, 8)), "`value` has batch, heads, length and head size"),
            (Call(*SMALL, U(1, 1, 2, 3)), "`real_shift` has shape [1, 1, 2, 3], which must cover the scores"),
            (sparse(3, 3, mask(3, 3), sparse_mode=2), "`atten_mask.shape` is [3, 3]; it can be [2048, 2048]"),
            (sparse(3, 3, mask(3, 3), sparse_mode=5), "`prefix` is needed"),
            (sparse(3, 3, mask(3, 3), sparse_mode=7), "`sparse_mode` is 7"),
            (sparse(3, 3, mask(3, 3), pre_tokens=1, next_tokens=-2), "their sum must be at least 0"),
        ],
        result_types=lambda dtype: (np.float32, np.float32, None, dtype),
        large=Call(LONG, LONG, LONG, head_num=16, **LARGE),
        baseline=plain,
    ),
    "PromptFlashAttentionV3": Case(
        prompt,
        [
            Call(Q, KV, KV, U(2, 4, 6, 16), mask(2, 5, 16, dtype="int8"), [5, 3], [7, 9], **BNSD),
            Call(Q, KV, KV, None, CAUSAL, [4], [6, 3], sparse_mode=3, **BNSD | {"input_layout": "BNSD_BSND"}),
            Call(U(8, 4, 8), U(11, 2, 8), U(11, 2, 6), None, CAUSAL, sparse_mode=3, only=FLOAT16, **PACKED),
        ],
        rejects=[
            (Call(*SMALL, quant_scale2=T((1,), dtype="float32")), "`quant_scale2` is not implemented"),
            (Call(*SMALL, sparse_mode=2), "`atten_mask` is needed when `sparse_mode` is 2"),
            (Call(*SMALL, inner_precise=4), "`inner_precise` is 4"),
            (Call(*SMALL, num_heads=4, num_key_value_heads=3), "`num_key_value_heads` is 3"),
            (Call(*SMALL, actual_seq_lengths=[4]), "`actual_seq_lengths` holds 4, which must be from 0 to 3"),
            (
                Call(*[U(3, 3, 8)] * 3, actual_seq_lengths_kv=[1, 2]),
                "has 2 values, and must have 1 or at least 3",
            ),
            (Call(*[U(3, 1, 8)] * 3, input_layout="TND"), "`actual_seq_lengths` is needed"),
            (Call(*[U(3, 1, 8)] * 3, None, None, [2, 1], input_layout="TND"), "must hold running totals"),
            (
                Call(*[U(3, 1, 8)] * 3, None, None, [2, 3], [3], input_layout="TND"),
                "`len(actual_seq_lengths_kv)` is 1",
            ),
        ],
        large=Call(LONG, LONG, LONG, num_heads=16, **LARGE),
        baseline=plain,
    ),
    "IncreFlashAttentionV4": Case(
        incremental,
        [
            listed(TOKEN, KV, U(1, 4, 1, 9), mask(2, 9), actual_seq_lengths=[9, 6], **BNSD),
            listed(TOKEN, U(5, 4, 16), blocktable=table([3, 0, 4], [1, -1, -1]), quant_offset2=U(0), **PAGED),
            Call(U(2, 1, 16), *[[U(1, 7, 16), U(1, 3, 16)]] * 2, num_heads=2, only=FLOAT16),
        ],
        rejects=[
            (listed(Q, KV, **BNSD), "its S in BNSD must be 1"),
            (listed(TOKEN, KV, None, mask(2, 5, 9), **BNSD), "must have one row for a single token"),
            (Call(TOKEN, [KV] * 3, [KV] * 3, **BNSD), "`len(key)` is 3; it can be 1 or 2"),
            (Call(TOKEN, [KV], [KV] * 2, **BNSD), "`len(value)` is 2"),
            (Call(U(2, 1, 8), [U(1, 3, 8)] * 2, [U(1, 3, 8), U(1, 3, 4)]), "must have one head size"),
            (
                listed(TOKEN, U(5, 4, 16), blocktable=table([3, 0, 5], [1, 0, 0]), **PAGED),
                "`blocktable` holds 5",
            ),
            (
                listed(TOKEN, U(5, 4, 16), blocktable=table([3, 0], [1, 0]), **PAGED),
                "holds 9, which must be from 0 to 8",
            ),
            (listed(TOKEN, U(5, 4, 16), blocktable=table([3, 0, 4]), **PAGED), "`blocktable` has 1 rows"),
            (listed(TOKEN, U(5, 8, 16), blocktable=table([3], [1]), **PAGED), "`key` has blocks of 8"),
            (
                listed(TOKEN, U(5, 4, 16), blocktable=table([3], [1]), block_size=4, **BNSD),
                "`actual_seq_lengths` is needed",
            ),
        ],
        large=listed(U(4, 16, 1, 128), U(4, 16, 1024, 128), num_heads=16, **LARGE),
        baseline=plain,
    ),
    "FusedInferAttentionScoreV3": Case(
        fused,
        [
            listed(Q, KV, None, mask(5, 9), [5, 2], softmax_lse_flag=True, **BNSD),
            listed(
                U(2, 1, 4, 8), U(2, 9, 2, 8), None, mask(2, 1, 1, 9), **BNSD | {"input_layout": "BSND_NBSD"}
            ),
            listed(
                U(4, 7, 8),
                U(2, 11, 8),
                softmax_lse_flag=True,
                only=FLOAT16,
                **PACKED | {"input_layout": "NTD_TND"},
            ),
            listed(
                U(7, 4, 8),
                U(5, 2, 4, 8),
                None,
                CAUSAL,
                block_table=table([2, 0], [0, 0], [4, 1]),
                block_size=4,
                sparse_mode=3,
                only=FLOAT16,
                **PACKED | {"actual_seq_lengths_kv": [4, 0, 7]},
            ),
        ],
        rejects=[
            (listed(Q, KV, query_rope=Q, **BNSD), "`query_rope` is not implemented"),
            (listed(Q, KV, actual_shared_prefix_len=[1], **BNSD), "`actual_shared_prefix_len` is not"),
            (
                listed(TOKEN, KV, None, mask(1, 1, 2048, 2048), sparse_mode=3, **BNSD),
                "`atten_mask` has shape [1, 1, 2048, 2048], and must have one row",
            ),
            (
                listed(TOKEN, KV, None, CAUSAL, sparse_mode=3, **BNSD),
                "`atten_mask` has shape [2048, 1, 2048]",
            ),
            (listed(Q, KV, antiquant_mode=2, **BNSD), "`antiquant_mode` is 2"),
            (listed(Q, KV, block_table=table([0], [1]), **BNSD), "`block_size` is 0"),
        ],
        result_types=lambda dtype: (dtype, np.float32),
        large=listed(LONG, LONG, num_heads=16, **LARGE),
        baseline=plain,
    ),
}
