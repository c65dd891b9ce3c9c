# Made from the operator table by `python -m tools.from_table`.
import builtins
from collections.abc import Sequence
from typing import Any, TypeAlias

Array: TypeAlias = Any
Number: TypeAlias = builtins.complex
DTypeLike: TypeAlias = Any

def elu_backward(grad_output: Array, alpha: Number, scale: Number, input_scale: Number, is_result: bool, self_or_result: Array, *, out: Any = ...) -> Array:
    r"""The gradient of `elu`, from its input or, unless `alpha` is negative, its result."""
def fast_gelu_backward(grad_output: Array, self: Array, *, out: Any = ...) -> Array:
    r"""The gradient of `fast_gelu`."""
def gelu_backward(grad_output: Array, self: Array, *, out: Any = ...) -> Array:
    r"""The gradient of the exact GELU.
    
    That is as CANN documents it, although `gelu` is the tanh form. The slopes differ by less than 0.001."""
def gelu_backward_v2(grad_output: Array, self: Array, approximate: str = ..., *, out: Any = ...) -> Array:
    r"""The gradient of `gelu_v2`. `approximate` is "none" or "tanh"."""
def hardshrink_backward(grad_output: Array, self: Array, lambd: Number = ..., *, out: Any = ...) -> Array:
    r"""0 where `abs(self) <= lambd`, and `grad_output` elsewhere. A negative `lambd` counts as 0."""
def hardsigmoid_backward(grad_output: Array, self: Array, *, out: Any = ...) -> Array:
    r"""`grad_output / 6` where `abs(self) < 3`, and 0 elsewhere."""
def hardswish_backward(grad_output: Array, self: Array, *, out: Any = ...) -> Array:
    r"""The gradient of `hardswish`, with the curve's slopes at -3 and 3."""
def hardswish_backward_v2(grad_output: Array, self: Array, *, out: Any = ...) -> Array:
    r"""The gradient of `hardswish`, with slopes of 0 at -3 and 1 at 3."""
def hardtanh_backward(grad_output: Array, self: Array, min: Number = ..., max: Number = ..., *, out: Any = ...) -> Array:
    r"""0 where `self < min` or `self > max`, and `grad_output` elsewhere.
    
    Unlike PyTorch, it lets the gradient through at the bounds themselves."""
def leaky_relu_backward(grad_output: Array, self: Array, negative_slope: Number = ..., self_is_result: bool = ..., *, out: Any = ...) -> Array:
    r"""The gradient of `leaky_relu`, from its input or, unless the slope is negative, its result."""
def log_sigmoid_backward(grad_output: Array, self: Array, buffer: Array | None = ..., *, out: Any = ...) -> Array:
    r"""`grad_output / (1 + exp(self))`. The values of `buffer` are not needed."""
def logit_grad(x: Array, dy: Array, eps: float = ..., *, out: Any = ...) -> Array:
    r"""`dy / (x * (1 - x))` for `x` from `eps` to `1 - eps`, and 0 beyond.
    
    With a negative `eps` it is NaN outside 0 to 1."""
def mish_backward(grad_output: Array, self: Array, *, out: Any = ...) -> Array:
    r"""The gradient of `mish`."""
def prelu_backward(grad_output: Array, self: Array, weight: Array, *, out: Any = ...) -> tuple[Array, Array]:
    r"""The gradients of `prelu` by its input and by its weight."""
def selu_backward(grad_output: Array, result: Array, *, out: Any = ...) -> Array:
    r"""The gradient of `selu`, from its result. At 0 it has the slope of the positive side."""
def sigmoid_backward(grad_output: Array, output: Array, *, out: Any = ...) -> Array:
    r"""`grad_output * output * (1 - output)`, with nothing conjugated."""
def silu_backward(grad_output: Array, self: Array, *, out: Any = ...) -> Array:
    r"""The gradient of `silu`."""
def softplus_backward(grad_output: Array, self: Array, beta: Number = ..., threshold: Number = ..., *, out: Any = ...) -> Array:
    r"""The gradient of `softplus`."""
def softshrink_backward(grad_output: Array, self: Array, lambd: Number = ..., *, out: Any = ...) -> Array:
    r"""0 where `abs(self) <= lambd`, and `grad_output` elsewhere."""
def swish_backward(grad_output: Array, self: Array, beta: Number | None = ..., *, out: Any = ...) -> Array:
    r"""The gradient of `swish`."""
def tanh_backward(grad_output: Array, output: Array, *, out: Any = ...) -> Array:
    r"""`grad_output * (1 - output**2)`."""
def threshold_backward(grad_output: Array, self: Array, threshold: Number = ..., *, out: Any = ...) -> Array:
    r"""The gradient of `threshold` and `relu`: 0 where `self <= threshold`, and `grad_output` elsewhere."""
def add_relu(self: Array, other: Array, alpha: Number = ..., *, out: Any = ...) -> Array:
    r"""`max(self + alpha * other, 0)`."""
def celu(self: Array, alpha: Number = ..., *, out: Any = ...) -> Array:
    r"""`self` where it is positive, else `alpha * (exp(self / alpha) - 1)`."""
def elu(self: Array, alpha: Number = ..., scale: Number = ..., input_scale: Number = ..., *, out: Any = ...) -> Array:
    r"""`scale * self` where `self` is positive, else `scale * alpha * (exp(input_scale * self) - 1)`."""
def fast_gelu(self: Array, *, out: Any = ...) -> Array:
    r"""`self * sigmoid(1.702 * self)`."""
def gelu(self: Array, *, out: Any = ...) -> Array:
    r"""GELU's tanh form: `self / 2 * (1 + tanh(sqrt(2 / pi) * (self + 0.044715 * self**3)))`.
    
    PyTorch's default is the exact form, which is `gelu_v2`."""
def gelu_v2(x: Array, approximate: int = ..., *, out: Any = ...) -> Array:
    r"""`x / 2 * (1 + erf(x / sqrt(2)))`, or with `approximate` 1 the tanh form."""
def hardshrink(self: Array, lambd: Number = ..., *, out: Any = ...) -> Array:
    r"""0 where `abs(self) <= lambd`, and `self` elsewhere."""
def hardsigmoid(self: Array, *, out: Any = ...) -> Array:
    r"""`clip(self / 6 + 1 / 2, 0, 1)`. Integer results are truncated."""
def hardswish(self: Array, *, out: Any = ...) -> Array:
    r"""`self * hardsigmoid(self)`."""
def hardtanh(self: Array, clip_value_min: Number = ..., clip_value_max: Number = ..., *, out: Any = ...) -> Array:
    r"""`clip(self, clip_value_min, clip_value_max)`."""
def heaviside(input: Array, values: Array, *, out: Any = ...) -> Array:
    r"""1 where `input` is positive, `values` where it is 0, and 0 elsewhere."""
def inplace_add_relu(self: Array, other: Array, alpha: Number = ...) -> Array:
    r"""`max(self + alpha * other, 0)`."""
def inplace_celu(self: Array, alpha: Number = ...) -> Array:
    r"""`self` where it is positive, else `alpha * (exp(self / alpha) - 1)`."""
def inplace_elu(self: Array, alpha: Number = ..., scale: Number = ..., input_scale: Number = ...) -> Array:
    r"""`scale * self` where `self` is positive, else `scale * alpha * (exp(input_scale * self) - 1)`."""
def inplace_hardsigmoid(self: Array) -> Array:
    r"""`clip(self / 6 + 1 / 2, 0, 1)`. Integer results are truncated."""
def inplace_hardswish(self: Array) -> Array:
    r"""`self * hardsigmoid(self)`."""
def inplace_hardtanh(self: Array, clip_value_min: Number = ..., clip_value_max: Number = ...) -> Array:
    r"""`clip(self, clip_value_min, clip_value_max)`."""
def inplace_leaky_relu(self: Array, negative_slope: Number = ...) -> Array:
    r"""`max(self, 0) + negative_slope * min(self, 0)`."""
def inplace_mish(self: Array) -> Array:
    r"""`self * tanh(softplus(self))`."""
def inplace_relu(self: Array) -> Array:
    r"""`max(self, 0)`."""
def inplace_selu(self: Array) -> Array:
    r"""`elu` with the self-normalising `alpha` 1.6733 and `scale` 1.0507. Integer results are truncated."""
def inplace_sigmoid(self: Array) -> Array:
    r"""`1 / (1 + exp(-self))`."""
def inplace_tanh(self: Array) -> Array:
    r"""The hyperbolic tangent."""
def inplace_threshold(self: Array, threshold: Number, value: Number) -> Array:
    r"""`value` where `self <= threshold`, and `self` elsewhere."""
def leaky_relu(self: Array, negative_slope: Number = ..., *, out: Any = ...) -> Array:
    r"""`max(self, 0) + negative_slope * min(self, 0)`."""
def log_sigmoid(self: Array, *, out: Any = ...) -> Array:
    r"""`log(sigmoid(self))`."""
def log_sigmoid_forward(self: Array, *, out: Any = ...) -> tuple[Array, Array]:
    r"""`log(sigmoid(self))`. `buffer` is not written, as the gradient has no need of it."""
def mish(self: Array, *, out: Any = ...) -> Array:
    r"""`self * tanh(softplus(self))`."""
def prelu(self: Array, weight: Array, *, out: Any = ...) -> Array:
    r"""`max(self, 0) + weight * min(self, 0)`, with one weight, or one for each index of dimension 1."""
def relu(self: Array, *, out: Any = ...) -> Array:
    r"""`max(self, 0)`."""
def selu(self: Array, *, out: Any = ...) -> Array:
    r"""`elu` with the self-normalising `alpha` 1.6733 and `scale` 1.0507. Integer results are truncated."""
def shrink(self: Array, lambd: Number = ..., bias: Number = ..., *, out: Any = ...) -> Array:
    r"""0 where `abs(self) <= lambd`, and `self - sign(self) * bias` elsewhere."""
def sigmoid(self: Array, *, out: Any = ...) -> Array:
    r"""`1 / (1 + exp(-self))`."""
def silu(self: Array, *, out: Any = ...) -> Array:
    r"""`self * sigmoid(self)`."""
def softplus(self: Array, beta: Number = ..., threshold: Number = ..., *, out: Any = ...) -> Array:
    r"""`log(1 + exp(beta * self)) / beta`, or `self` where `beta * self > threshold`."""
def softshrink(self: Array, lambd: Number = ..., *, out: Any = ...) -> Array:
    r"""`self` moved toward 0 by `lambd`, and no further than 0."""
def squared_relu(input: Array, *, out: Any = ...) -> Array:
    r"""`max(input, 0) ** 2`."""
def swish(self: Array, beta: Number | None = ..., *, out: Any = ...) -> Array:
    r"""`self * sigmoid(beta * self)`. `beta` is 1 unless it is given."""
def tanh(self: Array, *, out: Any = ...) -> Array:
    r"""The hyperbolic tangent."""
def threshold(self: Array, threshold: Number, value: Number, *, out: Any = ...) -> Array:
    r"""`value` where `self <= threshold`, and `self` elsewhere."""
def abs(self: Array, *, out: Any = ...) -> Array:
    r"""`|self|`, which is real for a complex number. The lowest integer stays as it is."""
def add(self: Array, other: Array, alpha: Number = ..., *, out: Any = ...) -> Array:
    r"""`self + alpha * other`."""
def add_v3(self: Number, other: Array, alpha: Number = ..., *, out: Any = ...) -> Array:
    r"""`self + alpha * other`, for a number `self`.
    
    The in-place twin writes into `other`."""
def addcdiv(self: Array, tensor1: Array, tensor2: Array, value: Number = ..., *, out: Any = ...) -> Array:
    r"""`self + value * tensor1 / tensor2`.
    
    With integers, `value * tensor1` is divided toward zero, and a divisor of 0 adds nothing."""
def addcmul(self: Array, tensor1: Array, tensor2: Array, value: Number = ..., *, out: Any = ...) -> Array:
    r"""`self + value * tensor1 * tensor2`."""
def adds(self: Array, other: Number, alpha: Number = ..., *, out: Any = ...) -> Array:
    r"""`self + alpha * other`, for a number `other`."""
def inplace_add(self: Array, other: Array, alpha: Number = ...) -> Array:
    r"""`self + alpha * other`."""
def inplace_add_v3(self: Number, other: Array, alpha: Number = ...) -> Array:
    r"""`self + alpha * other`, for a number `self`.
    
    The in-place twin writes into `other`."""
def inplace_addcdiv(self: Array, tensor1: Array, tensor2: Array, value: Number = ...) -> Array:
    r"""`self + value * tensor1 / tensor2`.
    
    With integers, `value * tensor1` is divided toward zero, and a divisor of 0 adds nothing."""
def inplace_addcmul(self: Array, tensor1: Array, tensor2: Array, value: Number = ...) -> Array:
    r"""`self + value * tensor1 * tensor2`."""
def inplace_adds(self: Array, other: Number, alpha: Number = ...) -> Array:
    r"""`self + alpha * other`, for a number `other`."""
def inplace_lerp(self: Array, end: Array, weight: Array) -> Array:
    r"""`self + weight * (end - self)`, which is exactly `end` at a weight of 1."""
def inplace_lerps(self: Array, end: Array, weight: Number) -> Array:
    r"""`self + weight * (end - self)`, for a number `weight`."""
def inplace_mul(self: Array, other: Array) -> Array:
    r"""`self * other`."""
def inplace_muls(self: Array, other: Number) -> Array:
    r"""`self * other`, for a number `other`."""
def inplace_neg(self: Array) -> Array:
    r"""`-self`."""
def inplace_sub(self: Array, other: Array, alpha: Number = ...) -> Array:
    r"""`self - alpha * other`."""
def inplace_subs(self: Array, other: Number, alpha: Number = ...) -> Array:
    r"""`self - alpha * other`, for a number `other`."""
def lerp(self: Array, end: Array, weight: Array, *, out: Any = ...) -> Array:
    r"""`self + weight * (end - self)`, which is exactly `end` at a weight of 1."""
def lerps(self: Array, end: Array, weight: Number, *, out: Any = ...) -> Array:
    r"""`self + weight * (end - self)`, for a number `weight`."""
def masked_scale(self: Array, mask: Array, scale: float, *, out: Any = ...) -> Array:
    r"""`self * mask * scale`, as in the gradient of dropout."""
def mul(self: Array, other: Array, *, out: Any = ...) -> Array:
    r"""`self * other`."""
def muls(self: Array, other: Number, *, out: Any = ...) -> Array:
    r"""`self * other`, for a number `other`."""
def neg(self: Array, *, out: Any = ...) -> Array:
    r"""`-self`."""
def rsub(self: Array, other: Array, alpha: Number = ..., *, out: Any = ...) -> Array:
    r"""`other - alpha * self`."""
def rsubs(self: Array, other: Number, alpha: Number = ..., *, out: Any = ...) -> Array:
    r"""`other - alpha * self`, for a number `other`."""
def scale(x: Array, scale: Array, bias: Array | None = ..., axis: int = ..., num_axes: int = ..., scale_from_blob: bool = ..., *, out: Any = ...) -> Array:
    r"""`x * scale + bias`, where those two lie along the dimensions of `x` that start at `axis`.
    
    They span `num_axes` dimensions (-1 for all the rest), or without `scale_from_blob` as many as they have."""
def sign(self: Array, *, out: Any = ...) -> Array:
    r"""1, 0 or -1 by the sign of `self`, and 0 for NaN; `self / |self|` for a complex number other than 0."""
def sub(self: Array, other: Array, alpha: Number = ..., *, out: Any = ...) -> Array:
    r"""`self - alpha * other`."""
def subs(self: Array, other: Number, alpha: Number = ..., *, out: Any = ...) -> Array:
    r"""`self - alpha * other`, for a number `other`."""
def flash_attention_score(query: Array, key: Array, value: Array, real_shift: Array | None = ..., drop_mask: Array | None = ..., padding_mask: Array | None = ..., atten_mask: Array | None = ..., prefix: int | Sequence[int] | None = ..., scale_value: float = ..., keep_prob: float = ..., pre_tokens: int = ..., next_tokens: int = ..., head_num: int = ..., input_layout: str = ..., inner_precise: int = ..., sparse_mode: int = ..., *, out: Any = ...) -> tuple[Array, Array, Array, Array]:
    r"""`softmax(scale_value * (query @ key.mT + real_shift)) @ value`, after each row's softmax statistics.
    
    `atten_mask` is true where a key is hidden; without it `sparse_mode` and the band have no effect. In
    modes 2, 3, 4 and 6 it is compressed: its shape is checked, but it is not read, as the mode says what it
    holds. The third output is never written. Dropout is refused."""
def fused_infer_attention_score_v3(query: Array, key: Sequence[Array], value: Sequence[Array], pse_shift: Array | None = ..., atten_mask: Array | None = ..., actual_seq_lengths: int | Sequence[int] | None = ..., actual_seq_lengths_kv: int | Sequence[int] | None = ..., deq_scale1: Array | None = ..., quant_scale1: Array | None = ..., deq_scale2: Array | None = ..., quant_scale2: Array | None = ..., quant_offset2: Array | None = ..., antiquant_scale: Array | None = ..., antiquant_offset: Array | None = ..., block_table: Array | None = ..., query_padding_size: Array | None = ..., kv_padding_size: Array | None = ..., key_antiquant_scale: Array | None = ..., key_antiquant_offset: Array | None = ..., value_antiquant_scale: Array | None = ..., value_antiquant_offset: Array | None = ..., key_shared_prefix: Array | None = ..., value_shared_prefix: Array | None = ..., actual_shared_prefix_len: int | Sequence[int] | None = ..., query_rope: Array | None = ..., key_rope: Array | None = ..., key_rope_antiquant_scale: Array | None = ..., num_heads: int = ..., scale_value: float = ..., pre_tokens: int = ..., next_tokens: int = ..., input_layout: str = ..., num_key_value_heads: int = ..., sparse_mode: int = ..., inner_precise: int = ..., block_size: int = ..., antiquant_mode: int = ..., softmax_lse_flag: bool = ..., key_antiquant_mode: int = ..., value_antiquant_mode: int = ..., *, out: Any = ...) -> tuple[Array, Array]:
    r"""Attention for prompts or for single tokens, and if asked each row's `log(sum(exp(scores)))`.
    
    For single tokens `sparse_mode`, the band and `actual_seq_lengths` have no effect, and `atten_mask` must
    have one row, unless sequences are packed. Otherwise the compressed mask of sparse modes 2 to 4 has its
    shape checked, but is not read.
    Quantisation, left padding, shared prefixes and separate rotary parts are refused."""
def incre_flash_attention_v4(query: Array, key: Sequence[Array], value: Sequence[Array], pse_shift: Array | None = ..., atten_mask: Array | None = ..., actual_seq_lengths: int | Sequence[int] | None = ..., dequant_scale1: Array | None = ..., quant_scale1: Array | None = ..., dequant_scale2: Array | None = ..., quant_scale2: Array | None = ..., quant_offset2: Array | None = ..., antiquant_scale: Array | None = ..., antiquant_offset: Array | None = ..., blocktable: Array | None = ..., kv_padding_size: Array | None = ..., num_heads: int = ..., scale_value: float = ..., input_layout: str = ..., num_key_value_heads: int = ..., block_size: int = ..., inner_precise: int = ..., *, out: Any = ...) -> Array:
    r"""Attention of one new token in each sequence to a cache of keys and values, which may be paged.
    
    The lists hold one tensor, or one for each sequence. Quantisation and left padding are refused."""
def prompt_flash_attention_v3(query: Array, key: Array, value: Array, pse_shift: Array | None = ..., atten_mask: Array | None = ..., actual_seq_lengths: int | Sequence[int] | None = ..., actual_seq_lengths_kv: int | Sequence[int] | None = ..., deq_scale1: Array | None = ..., quant_scale1: Array | None = ..., deq_scale2: Array | None = ..., quant_scale2: Array | None = ..., quant_offset2: Array | None = ..., num_heads: int = ..., scale_value: float = ..., pre_tokens: int = ..., next_tokens: int = ..., input_layout: str = ..., num_key_value_heads: int = ..., sparse_mode: int = ..., inner_precise: int = ..., *, out: Any = ...) -> Array:
    r"""`softmax(scale_value * query @ key.mT + pse_shift) @ value`, for whole prompts.
    
    `atten_mask` is true where a key is hidden. In sparse modes 2 to 4 it is compressed: its shape is checked,
    but it is not read, as the mode says what it holds. Rows past a sequence's length give zeros.
    Quantisation is refused."""
def bitwise_and_scalar(self: Array, other: Number, *, out: Any = ...) -> Array:
    r"""`self & other`, for a number `other`, of which the low bits count."""
def bitwise_and_tensor(self: Array, other: Array, *, out: Any = ...) -> Array:
    r"""`self & other`."""
def bitwise_and_tensor_out(self: Array, other: Array, *, out: Any = ...) -> Array:
    r"""`self & other`."""
def bitwise_not(self: Array, *, out: Any = ...) -> Array:
    r"""`~self`."""
def bitwise_or_scalar(self: Array, other: Number, *, out: Any = ...) -> Array:
    r"""`self | other`, for a number `other`, of which the low bits count."""
def bitwise_or_tensor(self: Array, other: Array, *, out: Any = ...) -> Array:
    r"""`self | other`."""
def bitwise_xor_scalar(self: Array, other: Number, *, out: Any = ...) -> Array:
    r"""`self ^ other`, for a number `other`, of which the low bits count."""
def bitwise_xor_tensor(self: Array, other: Array, *, out: Any = ...) -> Array:
    r"""`self ^ other`."""
def inplace_bitwise_and_scalar(self: Array, other: Number) -> Array:
    r"""`self & other`, for a number `other`, of which the low bits count."""
def inplace_bitwise_and_tensor(self: Array, other: Array) -> Array:
    r"""`self & other`."""
def inplace_bitwise_and_tensor_out(self: Array, other: Array) -> Array:
    r"""`self & other`."""
def inplace_bitwise_or_scalar(self: Array, other: Number) -> Array:
    r"""`self | other`, for a number `other`, of which the low bits count."""
def inplace_bitwise_or_tensor(self: Array, other: Array) -> Array:
    r"""`self | other`."""
def inplace_bitwise_xor_scalar(self: Array, other: Number) -> Array:
    r"""`self ^ other`, for a number `other`, of which the low bits count."""
def inplace_bitwise_xor_tensor(self: Array, other: Array) -> Array:
    r"""`self ^ other`."""
def left_shift(self: Array, shift_bits: Array, *, out: Any = ...) -> Array:
    r"""`self << shift_bits`. A count that is negative, or not below the type's width, gives 0."""
def left_shifts(self: Array, shift_bits: Number, *, out: Any = ...) -> Array:
    r"""`self << shift_bits`, for a number `shift_bits`."""
def right_shift(input: Array, shift_bits: Array, *, out: Any = ...) -> Array:
    r"""`input >> shift_bits`, filling with the sign. A negative count is taken as 0."""
def angle_v2(x: Array, *, out: Any = ...) -> Array:
    r"""The angle of a complex number, from -pi to pi. For a real one it is pi if negative, or else 0."""
def cast(self: Array, dtype: DTypeLike, *, out: Any = ...) -> Array:
    r"""`self` as another type.
    
    Floats round to nearest even. A float becomes an integer by truncation, saturating, with NaN giving 0. An
    integer wraps. A complex number loses its imaginary part, except to bool."""
def complex(real: Array, imag: Array, *, out: Any = ...) -> Array:
    r"""`real + imag * 1j`."""
def polar(input: Array, angle: Array, *, out: Any = ...) -> Array:
    r"""`input * (cos(angle) + sin(angle) * 1j)`."""
def real(self: Array, *, out: Any = ...) -> Array:
    r"""The real part."""
def cross_entropy_loss(input: Array, target: Array, weight: Array | None = ..., reduction: str | None = ..., ignore_index: int = ..., label_smoothing: float = ..., lse_square_scale_for_zloss: float = ..., return_zloss: bool = ..., *, out: Any = ...) -> tuple[Array, Array, Array, Array]:
    r"""`nll_loss` of `log_softmax(input)` with smoothed labels, and those log-probabilities.
    
    `reduction` is "none", "mean" or "sum". The z-loss, which CANN lacks too, is refused, and its two outputs
    are not written."""
def cross_entropy_loss_grad(grad_loss: Array, log_prob: Array, target: Array, weight: Array | None = ..., grad_zloss: Array | None = ..., lse_for_zloss: Array | None = ..., reduction: str | None = ..., ignore_index: int = ..., label_smoothing: float = ..., lse_square_scale_for_zloss: float = ..., *, out: Any = ...) -> Array:
    r"""The gradient of `cross_entropy_loss`, from its log-probabilities.
    
    `lse_square_scale_for_zloss` must be 0, and so the z-loss's tensors add nothing."""
def cross_entropy_sum_exp_and_index_logit(vocab_parallel_logits: Array, target: Array, global_logits_max: Array, vocab_start_index: int, vocab_end_index: int, *, out: Any = ...) -> tuple[Array, Array, Array, Array, Array]:
    r"""One shard's part of a cross-entropy whose vocabulary is split between devices.
    
    With the maximum taken off the logits, it gives the target's logit, the sum of the exponentials, the
    exponentials, the target's index in the shard, and 1 where the target lies outside it. There the logit
    and the index are 0."""
def fused_cross_entropy_loss_with_max_sum(logits_max: Array, sum_exp_logits: Array, predicted_logits: Array, label_smoothing: float = ..., input: Array | None = ..., weight: Array | None = ..., vocab_parallel_logits: Array | None = ..., *, out: Any = ...) -> tuple[Array, Array]:
    r"""`log(sum_exp_logits) - predicted_logits`, and the softmax of a shard's logits if they are given.
    
    `label_smoothing`, `input` and `weight` are refused, as in CANN."""
def multilabel_margin_loss(self: Array, target: Array, reduction: int = ..., *, out: Any = ...) -> tuple[Array, Array]:
    r"""`max(0, 1 - self[j] + self[i]) / classes`, summed over a row's targets `j` and other classes `i`.
    
    A row of `target` lists classes up to its first -1, and one that is listed twice counts once. The second
    result marks them with 1."""
def nll_loss(self: Array, target: Array, weight: Array, reduction: int = ..., ignore_index: int = ..., *, out: Any = ...) -> tuple[Array, Array]:
    r"""`-weight[target] * self[..., target]`, reduced, and the total weight, by which a mean is divided."""
def nll_loss2d(self: Array, target: Array, weight: Array, reduction: int = ..., ignore_index: int = ..., *, out: Any = ...) -> tuple[Array, Array]:
    r"""`nll_loss` for each pixel of [batch, classes, height, width]."""
def nll_loss2d_backward(grad_output: Array, self: Array, target: Array, weight: Array, reduction: int, ignore_index: int, total_weight: Array, *, out: Any = ...) -> Array:
    r"""The gradient of `nll_loss2d`."""
def nll_loss_backward(grad_output: Array, self: Array, target: Array, weight: Array, reduction: int, ignore_index: int, total_weight: Array, *, out: Any = ...) -> Array:
    r"""The gradient of `nll_loss`."""
def softmax_cross_entropy_with_logits(features: Array, labels: Array, *, out: Any = ...) -> tuple[Array, Array]:
    r"""`-sum(labels * log_softmax(features))` for each row, and `softmax(features) - labels`."""
def add_n(tensors: Sequence[Array], *, out: Any = ...) -> Array:
    r"""The element-wise sum of a list of tensors of one shape."""
def grouped_bias_add_grad(grad_y: Array, group_idx: Array | None = ..., *, out: Any = ...) -> Array:
    r"""The sum of each group of rows of `grad_y`, where `group_idx` holds the row at which each group ends.
    
    Without `group_idx`, `grad_y` has three dimensions, of which the first counts the groups."""
def grouped_bias_add_grad_v2(grad_y: Array, group_idx: Array | None = ..., group_idx_type: int = ..., *, out: Any = ...) -> Array:
    r"""`GroupedBiasAddGrad`, where `group_idx` holds the groups' sizes instead if `group_idx_type` is 1."""
def max_n(tensors: Sequence[Array], *, out: Any = ...) -> Array:
    r"""The element-wise maximum of a list of tensors, which broadcast. NaN wins."""
def min_n(tensors: Sequence[Array], *, out: Any = ...) -> Array:
    r"""The element-wise minimum of a list of tensors, which broadcast. NaN wins."""
def sum(tensors: Sequence[Array], *, out: Any = ...) -> Array:
    r"""The element-wise sum of a list of tensors, which broadcast."""
def eq_scalar(self: Array, other: Number, *, out: Any = ...) -> Array:
    r"""`self == other`, for a number `other` that is first rounded to the promoted type."""
def eq_tensor(self: Array, other: Array, *, out: Any = ...) -> Array:
    r"""`self == other`."""
def equal(self: Array, other: Array, *, out: Any = ...) -> Array:
    r"""Whether two tensors have the same shape and values, as a tensor of shape [1]."""
def ge_scalar(self: Array, other: Number, *, out: Any = ...) -> Array:
    r"""`self >= other`, for a number `other` that is first rounded to the promoted type."""
def ge_tensor(self: Array, other: Array, *, out: Any = ...) -> Array:
    r"""`self >= other`."""
def gt_scalar(self: Array, other: Number, *, out: Any = ...) -> Array:
    r"""`self > other`, for a number `other` that is first rounded to the promoted type."""
def gt_tensor(self: Array, other: Array, *, out: Any = ...) -> Array:
    r"""`self > other`."""
def inplace_eq_scalar(self: Array, other: Number) -> Array:
    r"""`self == other`, for a number `other` that is first rounded to the promoted type."""
def inplace_eq_tensor(self: Array, other: Array) -> Array:
    r"""`self == other`."""
def inplace_ge_scalar(self: Array, other: Number) -> Array:
    r"""`self >= other`, for a number `other` that is first rounded to the promoted type."""
def inplace_ge_tensor(self: Array, other: Array) -> Array:
    r"""`self >= other`."""
def inplace_gt_scalar(self: Array, other: Number) -> Array:
    r"""`self > other`, for a number `other` that is first rounded to the promoted type."""
def inplace_gt_tensor(self: Array, other: Array) -> Array:
    r"""`self > other`."""
def inplace_le_scalar(self: Array, other: Number) -> Array:
    r"""`self <= other`, for a number `other` that is first rounded to the promoted type."""
def inplace_le_tensor(self: Array, other: Array) -> Array:
    r"""`self <= other`."""
def inplace_logical_and(self: Array, other: Array) -> Array:
    r"""Whether neither is 0."""
def inplace_logical_not(self: Array) -> Array:
    r"""`self == 0`."""
def inplace_logical_or(self: Array, other: Array) -> Array:
    r"""Whether either is other than 0."""
def inplace_lt_scalar(self: Array, other: Number) -> Array:
    r"""`self < other`, for a number `other` that is first rounded to the promoted type."""
def inplace_lt_tensor(self: Array, other: Array) -> Array:
    r"""`self < other`."""
def inplace_ne_scalar(self: Array, other: Number) -> Array:
    r"""`self != other`, for a number `other` that is first rounded to the promoted type."""
def inplace_ne_tensor(self: Array, other: Array) -> Array:
    r"""`self != other`."""
def is_close(self: Array, other: Array, rtol: float = ..., atol: float = ..., equal_nan: bool = ..., *, out: Any = ...) -> Array:
    r"""`|self - other| <= atol + rtol * |other|`. An infinity is close only to itself."""
def is_finite(self: Array, *, out: Any = ...) -> Array:
    r"""Whether each element is neither infinite nor NaN."""
def is_in_scalar_tensor(element: Number, test_elements: Array, assume_unique: bool = ..., invert: bool = ..., *, out: Any = ...) -> Array:
    r"""`element == test_elements`, or `!=` with `invert`. `assume_unique` cannot change the result.
    
    The result has the shape of `test_elements`, as CANN documents, where PyTorch gives one value."""
def is_in_tensor_scalar(element: Array, test_element: Number, assume_unique: bool = ..., invert: bool = ..., *, out: Any = ...) -> Array:
    r"""`element == test_element`, or `!=` with `invert`. `assume_unique` cannot change the result."""
def is_inf(x: Array, *, out: Any = ...) -> Array:
    r"""Whether each element is an infinity of either sign."""
def is_neg_inf(self: Array, *, out: Any = ...) -> Array:
    r"""`self == -inf`."""
def is_pos_inf(self: Array, *, out: Any = ...) -> Array:
    r"""`self == inf`."""
def le_scalar(self: Array, other: Number, *, out: Any = ...) -> Array:
    r"""`self <= other`, for a number `other` that is first rounded to the promoted type."""
def le_tensor(self: Array, other: Array, *, out: Any = ...) -> Array:
    r"""`self <= other`."""
def logical_and(self: Array, other: Array, *, out: Any = ...) -> Array:
    r"""Whether neither is 0."""
def logical_not(self: Array, *, out: Any = ...) -> Array:
    r"""`self == 0`."""
def logical_or(self: Array, other: Array, *, out: Any = ...) -> Array:
    r"""Whether either is other than 0."""
def logical_xor(self: Array, other: Array, *, out: Any = ...) -> Array:
    r"""Whether exactly one of the two is 0."""
def lt_scalar(self: Array, other: Number, *, out: Any = ...) -> Array:
    r"""`self < other`, for a number `other` that is first rounded to the promoted type."""
def lt_tensor(self: Array, other: Array, *, out: Any = ...) -> Array:
    r"""`self < other`."""
def ne_scalar(self: Array, other: Number, *, out: Any = ...) -> Array:
    r"""`self != other`, for a number `other` that is first rounded to the promoted type."""
def ne_tensor(self: Array, other: Array, *, out: Any = ...) -> Array:
    r"""`self != other`."""
def signbit(self: Array, *, out: Any = ...) -> Array:
    r"""Whether each element's sign bit is set, as it is for -0.0."""
def convolution(input: Array, weight: Array, bias: Array | None = ..., stride: int | Sequence[int] = ..., padding: int | Sequence[int] = ..., dilation: int | Sequence[int] = ..., transposed: bool = ..., output_padding: int | Sequence[int] = ..., groups: int = ..., cube_math_type: int = ..., *, dtype: DTypeLike | None = ..., out: Any = ...) -> Array:
    r"""Convolution in 1, 2 or 3 dimensions, with groups and dilation, or its transpose.
    
    In 1 and 2 dimensions `padding` may give both ends of each axis: left, right; or top, bottom, left, right."""
def arange(start: Number, end: Number, step: Number = ..., *, dtype: DTypeLike | None = ..., out: Any = ...) -> Array:
    r"""`start + i * step` for each i below `ceil((end - start) / step)`.
    
    The type is by default int64 for integers, and otherwise float32. If all three are float32 numbers and one
    has a fraction, the count is worked out in float32, unless the type is float64."""
def eye(n: int, m: int | None = ..., *, dtype: DTypeLike | None = ..., out: Any = ...) -> Array:
    r"""`n` rows and `m` columns with 1 on the diagonal and 0 elsewhere; by default square, and float32."""
def inplace_fill_diagonal(self: Array, fill_value: Number, wrap: bool = ...) -> Array:
    r"""Writes a number where all the indices of `self` are equal.
    
    With `wrap`, the diagonal of a tall matrix starts again after a gap of one row, as in NumPy."""
def inplace_fill_scalar(self: Array, value: Number) -> Array:
    r"""Fills `self` with a number, converted as by `Cast`."""
def inplace_fill_tensor(self: Array, value: Array) -> Array:
    r"""Fills `self` with the one element of `value`, converted as by `Cast`."""
def inplace_one(self: Array) -> Array:
    r"""Fills `self` with 1."""
def inplace_zero(self: Array) -> Array:
    r"""Fills `self` with 0."""
def linspace(start: Number, end: Number, steps: int, *, dtype: DTypeLike | None = ..., out: Any = ...) -> Array:
    r"""`steps` evenly spaced numbers from `start` to `end`, as float32 by default. Integers are truncated."""
def log_space(start: Number, end: Number, steps: int, base: float = ..., *, dtype: DTypeLike | None = ..., out: Any = ...) -> Array:
    r"""`base ** linspace(start, end, steps)`, as float32 by default."""
def range(start: Number, end: Number, step: Number = ..., *, dtype: DTypeLike | None = ..., out: Any = ...) -> Array:
    r"""`Arange`, but with `end` too if a step lands on it."""
def div(self: Array, other: Array, *, out: Any = ...) -> Array:
    r"""`self / other`."""
def div_mod(self: Array, other: Array, mode: int = ..., *, dtype: DTypeLike | None = ..., out: Any = ...) -> Array:
    r"""`self / other`: as it is in `mode` 0, rounded toward zero in mode 1, and rounded down in mode 2."""
def div_mods(self: Array, other: Number, mode: int = ..., *, dtype: DTypeLike | None = ..., out: Any = ...) -> Array:
    r"""`DivMod` for a number `other`."""
def divs(self: Array, other: Number, *, out: Any = ...) -> Array:
    r"""`self / other`, for a number `other`."""
def floor_divide(self: Array, other: Array, *, out: Any = ...) -> Array:
    r"""`floor(self / other)`, of the quotient before it is rounded. An integer divisor of 0 gives 0."""
def floor_divides(self: Array, other: Number, *, out: Any = ...) -> Array:
    r"""`floor(self / other)`, for a number `other`."""
def fmod_scalar(self: Array, other: Number, *, out: Any = ...) -> Array:
    r"""`self - trunc(self / other) * other`, for a number `other`."""
def fmod_tensor(self: Array, other: Array, *, out: Any = ...) -> Array:
    r"""`self - trunc(self / other) * other`, exactly. An integer divisor of 0 gives `self`."""
def gcd(self: Array, other: Array, *, out: Any = ...) -> Array:
    r"""The greatest common divisor, which is 0 only for two zeros."""
def inplace_div(self: Array, other: Array) -> Array:
    r"""`self / other`."""
def inplace_div_mod(self: Array, other: Array, mode: int = ..., *, dtype: DTypeLike | None = ...) -> Array:
    r"""`self / other`: as it is in `mode` 0, rounded toward zero in mode 1, and rounded down in mode 2."""
def inplace_div_mods(self: Array, other: Number, mode: int = ..., *, dtype: DTypeLike | None = ...) -> Array:
    r"""`DivMod` for a number `other`."""
def inplace_divs(self: Array, other: Number) -> Array:
    r"""`self / other`, for a number `other`."""
def inplace_floor_divide(self: Array, other: Array) -> Array:
    r"""`floor(self / other)`, of the quotient before it is rounded. An integer divisor of 0 gives 0."""
def inplace_floor_divides(self: Array, other: Number) -> Array:
    r"""`floor(self / other)`, for a number `other`."""
def inplace_fmod_scalar(self: Array, other: Number) -> Array:
    r"""`self - trunc(self / other) * other`, for a number `other`."""
def inplace_fmod_tensor(self: Array, other: Array) -> Array:
    r"""`self - trunc(self / other) * other`, exactly. An integer divisor of 0 gives `self`."""
def inplace_reciprocal(self: Array) -> Array:
    r"""`1 / self`."""
def inplace_remainder_tensor_scalar(self: Array, other: Number) -> Array:
    r"""`self - floor(self / other) * other`, for a number `other`."""
def inplace_remainder_tensor_tensor(self: Array, other: Array) -> Array:
    r"""`self - floor(self / other) * other`, which has the sign of `other`.
    
    An integer divisor of 0 gives `self`."""
def reciprocal(self: Array, *, out: Any = ...) -> Array:
    r"""`1 / self`."""
def remainder_scalar_tensor(self: Number, other: Array, *, out: Any = ...) -> Array:
    r"""`self - floor(self / other) * other`, for a number `self`."""
def remainder_tensor_scalar(self: Array, other: Number, *, out: Any = ...) -> Array:
    r"""`self - floor(self / other) * other`, for a number `other`."""
def remainder_tensor_tensor(self: Array, other: Array, *, out: Any = ...) -> Array:
    r"""`self - floor(self / other) * other`, which has the sign of `other`.
    
    An integer divisor of 0 gives `self`."""
def amax(self: Array, dim: int | Sequence[int] = ..., keep_dim: bool = ..., *, out: Any = ...) -> Array:
    r"""The largest element over `dim` (all, if empty)."""
def amin(self: Array, dim: int | Sequence[int] = ..., keep_dim: bool = ..., *, out: Any = ...) -> Array:
    r"""The smallest element over `dim` (all, if empty)."""
def aminmax(self: Array, dim: int | Sequence[int] = ..., keep_dim: bool = ..., *, out: Any = ...) -> tuple[Array, Array]:
    r"""The smallest and the largest element over `dim` (all, if empty)."""
def aminmax_all(self: Array, *, out: Any = ...) -> tuple[Array, Array]:
    r"""The smallest and the largest of all elements."""
def aminmax_dim(self: Array, dim: int, keep_dim: bool = ..., *, out: Any = ...) -> tuple[Array, Array]:
    r"""The smallest and the largest element along one dimension."""
def arg_max(self: Array, dim: int, keepdim: bool = ..., *, out: Any = ...) -> Array:
    r"""The first index of the largest element along `dim`."""
def arg_min(self: Array, dim: int, keepdim: bool = ..., *, out: Any = ...) -> Array:
    r"""The first index of the smallest element along `dim`."""
def max(self: Array, *, out: Any = ...) -> Array:
    r"""The largest of all elements."""
def max_dim(self: Array, dim: int, keepdim: bool = ..., *, out: Any = ...) -> tuple[Array, Array]:
    r"""The largest element along `dim`, and its first index."""
def max_v2(self: Array, dims: int | Sequence[int] = ..., keep_dims: bool = ..., noop_with_empty_dims: bool = ..., *, out: Any = ...) -> Array:
    r"""The largest element over `dims`. If that is empty: over all, or with the flag `self` itself."""
def min(self: Array, *, out: Any = ...) -> Array:
    r"""The smallest of all elements."""
def min_dim(self: Array, dim: int, keepdim: bool = ..., *, out: Any = ...) -> tuple[Array, Array]:
    r"""The smallest element along `dim`, and its first index."""
def clipped_swiglu(x: Array, group_index: Array | None = ..., dim: int = ..., alpha: float = ..., limit: float = ..., bias: float = ..., interleaved: bool = ..., *, out: Any = ...) -> Array:
    r"""`swish(min(a, limit), alpha) * (clip(b, -limit, limit) + bias)`, for the halves `a` and `b` of `x`.
    
    With `interleaved` they are the even and odd elements along `dim`. The dimensions before that one number
    the rows, and those after the first `sum(group_index)` are 0."""
def clipped_swiglu_grad(grad_y: Array, x: Array, group_index: Array | None = ..., dim: int = ..., alpha: float = ..., limit: float = ..., bias: float = ..., interleaved: bool = ..., *, out: Any = ...) -> Array:
    r"""The gradient of `clipped_swiglu`."""
def clipped_swiglu_v2(x: Array, group_index: Array | None = ..., dim: int = ..., alpha: float = ..., limit: float = ..., bias: float = ..., interleaved: bool = ..., clamp_mode: int = ..., *, out: Any = ...) -> Array:
    r"""`clipped_swiglu`, or with `clamp_mode` 1, `min(silu(a), limit) * clip(b, -limit, limit)`.
    
    That mode has no `alpha` or `bias`."""
def fatrelu_mul(input: Array, threshold: Array, *, out: Any = ...) -> Array:
    r"""`a * b` for the halves of the last dimension, with 0 for an `a` below the one `threshold`."""
def ge_glu(self: Array, dim: int = ..., approximate: int = ..., *, out: Any = ...) -> tuple[Array, Array]:
    r"""`a * gelu_v2(b, approximate)` and its second factor, for the halves of `self` along `dim`."""
def ge_glu_backward(grad_output: Array, self: Array, gelu: Array, dim: int = ..., approximate: int = ..., *, out: Any = ...) -> Array:
    r"""The gradient of `ge_glu`, whose second result is `gelu`."""
def ge_glu_v3(self: Array, dim: int = ..., approximate: int = ..., activate_left: bool = ..., *, out: Any = ...) -> tuple[Array, Array]:
    r"""`ge_glu`, with the halves exchanged if `activate_left`."""
def ge_glu_v3_backward(grad_output: Array, self: Array, gelu: Array, dim: int = ..., approximate: int = ..., activate_left: bool = ..., *, out: Any = ...) -> Array:
    r"""The gradient of `ge_glu_v3`, whose second result is `gelu`."""
def gelu_mul(input: Array, approximate: str | None = ..., *, out: Any = ...) -> Array:
    r"""`GELU(a) * b` for the halves of the last dimension. `approximate` is "none" or "tanh"."""
def glu(self: Array, dim: int = ..., *, out: Any = ...) -> Array:
    r"""`a * sigmoid(b)`, where `a` and `b` are the halves of `self` along `dim`."""
def glu_backward(grad_out: Array, self: Array, dim: int = ..., *, out: Any = ...) -> Array:
    r"""The gradient of `glu`."""
def situ_glu(x: Array, dim: int = ..., beta: float = ..., linear_beta: float = ..., activate_left: bool = ..., *, out: Any = ...) -> Array:
    r"""`beta * tanh(a / beta) * sigmoid(a) * b`, where `a` and `b` are the halves of `x` along `dim`.
    
    A positive `linear_beta` puts `linear_beta * tanh(b / linear_beta)` in place of `b`."""
def situ_glu_grad(grad_y: Array, x: Array, dim: int = ..., beta: float = ..., linear_beta: float = ..., activate_left: bool = ..., *, out: Any = ...) -> Array:
    r"""The gradient of `situ_glu`."""
def swi_glu(x: Array, dim: int = ..., *, out: Any = ...) -> Array:
    r"""`silu(a) * b`, where `a` and `b` are the halves of `x` along `dim`."""
def swi_glu_grad(y_grad: Array, x: Array, dim: int = ..., *, out: Any = ...) -> Array:
    r"""The gradient of `swi_glu`."""
def swiglu_group(x: Array, weight: Array | None = ..., group_index: Array | None = ..., clamp_limit: float = ..., *, out: Any = ...) -> Array:
    r"""`swi_glu` along the last dimension, times a `weight` for each row.
    
    Unless `clamp_limit` is -1 the halves are clipped first, and rows are counted, as in `clipped_swiglu`."""
def embedding(weight: Array, indices: Array, *, out: Any = ...) -> Array:
    r"""The row of the matrix `weight` for each of `indices`."""
def gather(self: Array, dim: int, index: Array, *, out: Any = ...) -> Array:
    r"""`out[i][j] = self[index[i][j]][j]` for `dim` 0, and so on. A negative index counts from the end."""
def gather_nd(self: Array, indices: Array, negative_index_support: bool = ..., *, out: Any = ...) -> Array:
    r"""The elements or slices of `self` whose leading coordinates are the rows of `indices`."""
def gather_v2(self: Array, dim: int, index: Array, *, out: Any = ...) -> Array:
    r"""The slices of `self` at `index` along `dim`, which gives way to the dimensions of `index`."""
def index(self: Array, indices: Sequence[Array], *, out: Any = ...) -> Array:
    r"""`self[indices]` as in NumPy, with None for a whole dimension.
    
    A boolean mask is refused, because the result's shape would depend on its values."""
def index_select(self: Array, dim: int, index: Array, *, out: Any = ...) -> Array:
    r"""The slices of `self` along `dim` at a list of indices."""
def one_hot(self: Array, num_classes: int, on_value: Array, off_value: Array, axis: int = ..., *, out: Any = ...) -> Array:
    r"""`on_value` at the place that `self` names along a new dimension `axis`, and `off_value` elsewhere.
    
    A class that is out of range has no such place. Only the first element of each value is used."""
def take(self: Array, index: Array, *, out: Any = ...) -> Array:
    r"""The elements at `index` of `self`, taken as one long row."""
def binary_cross_entropy_backward(grad_output: Array, self: Array, target: Array, weight: Array | None = ..., reduction: int = ..., *, out: Any = ...) -> Array:
    r"""The gradient of `binary_cross_entropy`.
    
    Its divisor, `self * (1 - self)`, is at least 1e-12, as in PyTorch."""
def binary_cross_entropy_with_logits_backward(grad_output: Array, self: Array, target: Array, weight: Array | None = ..., pos_weight: Array | None = ..., reduction: int = ..., *, out: Any = ...) -> Array:
    r"""The gradient of `binary_cross_entropy_with_logits` by `self`."""
def binary_cross_entropy_with_logits_target_backward(grad_output: Array, self: Array, target: Array, weight: Array | None = ..., pos_weight: Array | None = ..., reduction: int = ..., *, out: Any = ...) -> Array:
    r"""The gradient of `binary_cross_entropy_with_logits` by `target`."""
def chamfer_distance_backward(xyz1: Array, xyz2: Array, idx1: Array, idx2: Array, grad_dist1: Array, grad_dist2: Array, *, out: Any = ...) -> tuple[Array, Array]:
    r"""The gradients of the squared distances between two sets of 2-D points and their nearest partners."""
def kl_div_backward(grad_output: Array, self: Array, target: Array, reduction: int = ..., log_target: bool = ..., *, out: Any = ...) -> Array:
    r"""The gradient of `kl_div` by `self`."""
def kl_div_target_backward(grad_output: Array, self: Array, target: Array, reduction: int = ..., log_target: bool = ..., *, out: Any = ...) -> Array:
    r"""The gradient of `kl_div` by `target`."""
def l1_loss_backward(grad_output: Array, self: Array, target: Array, reduction: int = ..., *, out: Any = ...) -> Array:
    r"""The gradient of `l1_loss`."""
def mse_loss_backward(grad_output: Array, self: Array, target: Array, reduction: int = ..., *, out: Any = ...) -> Array:
    r"""`2 * (self - target) * grad_output`, which for a mean is divided by the size of `self`."""
def smooth_l1_loss_backward(grad_out: Array, self: Array, target: Array, reduction: int = ..., beta: float = ..., *, out: Any = ...) -> Array:
    r"""The gradient of `smooth_l1_loss`."""
def soft_margin_loss_backward(grad_output: Array, self: Array, target: Array, reduction: int = ..., *, out: Any = ...) -> Array:
    r"""The gradient of `soft_margin_loss`."""
def binary_cross_entropy(self: Array, target: Array, weight: Array | None = ..., reduction: int = ..., *, out: Any = ...) -> Array:
    r"""`-weight * (target * log(self) + (1 - target) * log(1 - self))`, reduced.
    
    Each logarithm is at least -100, as in PyTorch. A `self` outside 0 to 1 gives NaN."""
def binary_cross_entropy_with_logits(self: Array, target: Array, weight: Array | None = ..., pos_weight: Array | None = ..., reduction: int = ..., *, out: Any = ...) -> Array:
    r"""The binary cross-entropy of `sigmoid(self)`, with `pos_weight` on the term for a target of 1."""
def kl_div(self: Array, target: Array, reduction: int = ..., log_target: bool = ..., *, out: Any = ...) -> Array:
    r"""`target * (log(target) - self)`, reduced. `reduction` 3 divides the sum by `len(self)`.
    
    With `log_target`, `target` holds logarithms. A probability of 0 gives NaN, as CANN documents; PyTorch
    gives 0."""
def l1_loss(self: Array, target: Array, reduction: int = ..., *, out: Any = ...) -> Array:
    r"""`abs(self - target)`. `reduction` is 0 (none), 1 (mean) or 2 (sum), as for every loss."""
def mse_loss(self: Array, target: Array, reduction: int = ..., *, out: Any = ...) -> Array:
    r"""`(self - target) ** 2`, reduced."""
def mse_loss_out(self: Array, target: Array, reduction: int = ..., *, out: Any = ...) -> Array:
    r"""`(self - target) ** 2`, reduced along the first dimension alone."""
def smooth_l1_loss(self: Array, target: Array, reduction: int = ..., beta: float = ..., *, out: Any = ...) -> Array:
    r"""`d**2 / (2 * beta)` where `d = abs(self - target)` is below `beta`, else `d - beta / 2`; reduced."""
def soft_margin_loss(self: Array, target: Array, reduction: int = ..., *, out: Any = ...) -> Array:
    r"""`log(1 + exp(-self * target))`, reduced."""
def addmm(self: Array, mat1: Array, mat2: Array, beta: Number = ..., alpha: Number = ..., cube_math_type: int = ..., *, dtype: DTypeLike | None = ..., out: Any = ...) -> Array:
    r"""`beta * self + alpha * (mat1 @ mat2)`, of matrices.
    
    If `beta` is 0 then `self` is not read, so a NaN in it has no effect."""
def baddbmm(self: Array, batch1: Array, batch2: Array, beta: Number = ..., alpha: Number = ..., cube_math_type: int = ..., *, dtype: DTypeLike | None = ..., out: Any = ...) -> Array:
    r"""`beta * self + alpha * (batch1 @ batch2)`, of stacks of matrices.
    
    If `beta` is 0 then `self` is not read, so a NaN in it has no effect."""
def batch_mat_mul(self: Array, mat2: Array, cube_math_type: int = ..., *, dtype: DTypeLike | None = ..., out: Any = ...) -> Array:
    r"""`self @ mat2`, of two stacks of matrices; a stack of one broadcasts."""
def inplace_addmm(self: Array, mat1: Array, mat2: Array, beta: Number = ..., alpha: Number = ..., cube_math_type: int = ..., *, dtype: DTypeLike | None = ...) -> Array:
    r"""`beta * self + alpha * (mat1 @ mat2)`, of matrices.
    
    If `beta` is 0 then `self` is not read, so a NaN in it has no effect."""
def inplace_baddbmm(self: Array, batch1: Array, batch2: Array, beta: Number = ..., alpha: Number = ..., cube_math_type: int = ..., *, dtype: DTypeLike | None = ...) -> Array:
    r"""`beta * self + alpha * (batch1 @ batch2)`, of stacks of matrices.
    
    If `beta` is 0 then `self` is not read, so a NaN in it has no effect."""
def matmul(self: Array, mat2: Array, cube_math_type: int = ..., *, dtype: DTypeLike | None = ..., out: Any = ...) -> Array:
    r"""`self @ mat2`, of vectors, matrices, or stacks of matrices that broadcast.
    
    `cube_math_type` 1 and 3 round float32 operands to HFLOAT32 (10 fraction bits), and 2 to float16."""
def mm(self: Array, mat2: Array, cube_math_type: int = ..., *, dtype: DTypeLike | None = ..., out: Any = ...) -> Array:
    r"""`self @ mat2`, of two matrices."""
def add_layer_norm(x1: Array, x2: Array, gamma: Array, beta: Array, bias: Array | None = ..., epsilon: float = ..., additional_output: bool = ..., *, out: Any = ...) -> tuple[Array, Array, Array, Array]:
    r"""`layer_norm` of `x = x1 + x2 + bias` over the dimensions of `gamma`, and `x` if `additional_output`."""
def add_rms_norm(x1: Array, x2: Array, gamma: Array, epsilon: float = ..., *, out: Any = ...) -> tuple[Array, Array, Array]:
    r"""`rms_norm` of `x = x1 + x2`, its `rstd`, and `x`. In place, `y` goes to `x1` and `x` to `x2`."""
def batch_norm(input: Array, weight: Array | None = ..., bias: Array | None = ..., running_mean: Array | None = ..., running_var: Array | None = ..., training: bool = ..., momentum: float = ..., eps: float = ..., *, out: Any = ...) -> tuple[Array, Array, Array]:
    r"""Standardise each channel by its running statistics, or in `training` by the batch's, which update them.
    
    Only training gives `save_mean` and `save_invstd`. The latter is `1 / sqrt(var + eps)` as on Ascend 950,
    where A2 and A3 give the variance. `running_var` moves toward the unbiased variance."""
def gemma_rms_norm(x: Array, gamma: Array, epsilon: float = ..., *, out: Any = ...) -> tuple[Array, Array]:
    r"""`rms_norm` with the scale `1 + gamma`."""
def group_norm(self: Array, gamma: Array | None, beta: Array | None, n: int, c: int, hxw: int, group: int, eps: float = ..., *, out: Any = ...) -> tuple[Array, Array, Array]:
    r"""Standardise each sample's `group` groups of channels, then scale by `gamma` and add `beta` by channel.
    
    `n`, `c` and `hxw` repeat the batch size, the channel count and the number of elements in a channel."""
def group_norm_silu(self: Array, gamma: Array | None, beta: Array | None, group: int, eps: float = ..., *, out: Any = ...) -> tuple[Array, Array, Array]:
    r"""`y * sigmoid(y)` for the `y` of `group_norm`, with its `mean` and `rstd`."""
def inplace_add_rms_norm(x1: Array, x2: Array, gamma: Array, epsilon: float = ..., *, out: Any = ...) -> Array:
    r"""`rms_norm` of `x = x1 + x2`, its `rstd`, and `x`. In place, `y` goes to `x1` and `x` to `x2`."""
def instance_norm(x: Array, gamma: Array, beta: Array, data_format: str = ..., eps: float = ..., *, out: Any = ...) -> tuple[Array, Array, Array]:
    r"""Standardise each channel of each image, then scale by `gamma` and add `beta`."""
def layer_norm(input: Array, normalized_shape: int | Sequence[int], weight: Array | None = ..., bias: Array | None = ..., eps: float = ..., *, out: Any = ...) -> tuple[Array, Array, Array]:
    r"""`(input - mean) * rstd * weight + bias` over the last dimensions, with `mean` and `rstd`."""
def rms_norm(x: Array, gamma: Array, epsilon: float = ..., *, out: Any = ...) -> tuple[Array, Array]:
    r"""`x * rstd * gamma`, and `rstd = 1 / sqrt(mean(x * x) + epsilon)` over the dimensions of `gamma`."""
def rms_norm_grad(dy: Array, x: Array, rstd: Array, gamma: Array, *, out: Any = ...) -> tuple[Array, Array]:
    r"""The gradients of `rms_norm` for `x` and `gamma`. `rstd` may have lost its last dimensions of 1."""
def constant_pad_nd(self: Array, pad: int | Sequence[int], value: Number = ..., *, out: Any = ...) -> Array:
    r"""`self` with a border of `value`. `pad` is before and after for each dimension, from the last."""
def reflection_pad2d(self: Array, padding: int | Sequence[int], *, out: Any = ...) -> Array:
    r"""Images with borders (left, right, top, bottom) that mirror them about their edge pixels."""
def replication_pad2d(self: Array, padding: int | Sequence[int], *, out: Any = ...) -> Array:
    r"""Images with borders (left, right, top, bottom) that repeat their edge pixels."""
def adaptive_avg_pool2d(self: Array, output_size: int | Sequence[int], *, out: Any = ...) -> Array:
    r"""The means of a grid of `output_size` windows that cover each plane."""
def avg_pool2d(self: Array, kernel_size: int | Sequence[int], strides: int | Sequence[int] = ..., paddings: int | Sequence[int] = ..., ceil_mode: bool = ..., count_include_pad: bool = ..., divisor_override: int = ..., cube_math_type: int = ..., *, out: Any = ...) -> Array:
    r"""The mean of each window.
    
    No `strides` means steps of `kernel_size`. Of the values of `cube_math_type`, only 2 rounds the input."""
def max_pool(self: Array, kernel_shape: int | Sequence[int], strides: int | Sequence[int] = ..., auto_pad: int = ..., pads: int | Sequence[int] = ..., dilations: int | Sequence[int] = ..., ceil_mode: int = ..., *, out: Any = ...) -> Array:
    r"""The largest value in each window.
    
    As in ONNX, no `strides` means steps of 1, and four `pads` are top, left, bottom and right. A window that
    starts in the bottom or right padding is dropped; one wholly in the top or left gives the lowest value."""
def max_pool2d_with_indices(self: Array, kernel_size: int | Sequence[int], stride: int | Sequence[int] = ..., padding: int | Sequence[int] = ..., dilation: int | Sequence[int] = ..., ceil_mode: bool = ..., *, out: Any = ...) -> tuple[Array, Array]:
    r"""The largest value in each window, and where it first comes in its flattened plane.
    
    No `stride` means steps of `kernel_size`. NaN is the largest of all."""
def exp(self: Array, *, out: Any = ...) -> Array:
    r"""`e ** self`."""
def exp2(self: Array, *, out: Any = ...) -> Array:
    r"""`2 ** self`."""
def expm1(self: Array, *, out: Any = ...) -> Array:
    r"""`e ** self - 1`, accurate near 0."""
def inplace_exp(self: Array) -> Array:
    r"""`e ** self`."""
def inplace_exp2(self: Array) -> Array:
    r"""`2 ** self`."""
def inplace_expm1(self: Array) -> Array:
    r"""`e ** self - 1`, accurate near 0."""
def inplace_log(self: Array) -> Array:
    r"""The natural logarithm."""
def inplace_log10(self: Array) -> Array:
    r"""The logarithm to base 10."""
def inplace_log1p(self: Array) -> Array:
    r"""`log(1 + self)`, accurate near 0."""
def inplace_log2(self: Array) -> Array:
    r"""The logarithm to base 2."""
def inplace_pow_tensor_scalar(self: Array, exponent: Number) -> Array:
    r"""`self ** exponent`, for a number `exponent`.
    
    Integer powers are exact, and wrap; their exponent cannot be negative. Those of 0.5 and -0.5 are `Sqrt`
    and `Rsqrt`, which give NaN for minus infinity."""
def inplace_pow_tensor_tensor(self: Array, exponent: Array) -> Array:
    r"""`self ** exponent`.
    
    Integer powers are exact, and wrap. A negative one is 0 unless the base is 1 or -1."""
def inplace_rsqrt(self: Array) -> Array:
    r"""`1 / sqrt(self)`."""
def inplace_sqrt(self: Array) -> Array:
    r"""The square root, which is NaN for a negative number."""
def log(self: Array, *, out: Any = ...) -> Array:
    r"""The natural logarithm."""
def log10(self: Array, *, out: Any = ...) -> Array:
    r"""The logarithm to base 10."""
def log1p(self: Array, *, out: Any = ...) -> Array:
    r"""`log(1 + self)`, accurate near 0."""
def log2(self: Array, *, out: Any = ...) -> Array:
    r"""The logarithm to base 2."""
def log_add_exp(self: Array, other: Array, *, out: Any = ...) -> Array:
    r"""`log(exp(self) + exp(other))`, without overflow."""
def log_add_exp2(self: Array, other: Array, *, out: Any = ...) -> Array:
    r"""`log2(2 ** self + 2 ** other)`, without overflow."""
def pow_scalar_tensor(self: Number, exponent: Array, *, out: Any = ...) -> Array:
    r"""`self ** exponent`, for a number `self`."""
def pow_tensor_scalar(self: Array, exponent: Number, *, out: Any = ...) -> Array:
    r"""`self ** exponent`, for a number `exponent`.
    
    Integer powers are exact, and wrap; their exponent cannot be negative. Those of 0.5 and -0.5 are `Sqrt`
    and `Rsqrt`, which give NaN for minus infinity."""
def pow_tensor_tensor(self: Array, exponent: Array, *, out: Any = ...) -> Array:
    r"""`self ** exponent`.
    
    Integer powers are exact, and wrap. A negative one is 0 unless the base is 1 or -1."""
def rsqrt(self: Array, *, out: Any = ...) -> Array:
    r"""`1 / sqrt(self)`."""
def sqrt(self: Array, *, out: Any = ...) -> Array:
    r"""The square root, which is NaN for a negative number."""
def square(self: Array, *, out: Any = ...) -> Array:
    r"""`self * self`."""
def ascend_quant(x: Array, scale: Array, offset: Array | None = ..., sqrt_mode: bool = ..., round_mode: str = ..., dst_type: DTypeLike = ..., *, out: Any = ...) -> Array:
    r"""`x * scale + offset`, rounded and saturated to int8, or to int4s that are packed into int32.
    
    `sqrt_mode` applies the scale twice. "round" takes ties to even, and NaN gives 0."""
def dynamic_quant(x: Array, smooth_scales: Array | None = ..., *, dtype: DTypeLike | None = ..., out: Any = ...) -> tuple[Array, Array]:
    r"""Each row of `x * smooth_scales` as int8s (or packed int4s) that reach the type's top, and its scale.
    
    A row of zeros gives zeros, with a scale of 0."""
def quant_matmul_v5(x1: Array, x2: Array, x1_scale: Array | None, x2_scale: Array, y_scale: Array | None = ..., x1_offset: Array | None = ..., x2_offset: Array | None = ..., y_offset: Array | None = ..., bias: Array | None = ..., transpose_x1: bool = ..., transpose_x2: bool = ..., group_size: int = ..., *, dtype: DTypeLike | None = ..., out: Any = ...) -> Array:
    r"""`(x1 @ x2) * x2_scale * x1_scale + bias` of int8s or packed int4s, with the product exact.
    
    Scales go by tensor, by column of `x2` and row of `x1`, or by tile if both are matrices. An int32 bias is
    added before them, an int32 output is not scaled at all, and only an int8 output takes `x2_offset`. The
    output is float16 by default, or bfloat16 if `x2_scale` is.
    `y_scale`, `x1_offset` and `y_offset` are refused."""
def weight_quant_batch_matmul_v2(x: Array, weight: Array, antiquant_scale: Array, antiquant_offset: Array | None = ..., quant_scale: Array | None = ..., quant_offset: Array | None = ..., bias: Array | None = ..., antiquant_group_size: int = ..., *, out: Any = ...) -> Array:
    r"""`x @ ((weight + antiquant_offset) * antiquant_scale) + bias`, for int8 or packed int4 weights.
    
    Scales go by tensor, by column, or by column and group of rows. The weights are rounded to the type of `x`
    once they are scaled. With `quant_scale` the result is scaled, offset and rounded to int8. Packed weights
    are [k, n / 8], or [k / 8, n] as the transposed view of [n, k / 8]."""
def all(self: Array, dim: int | Sequence[int] = ..., keepdim: bool = ..., *, out: Any = ...) -> Array:
    r"""Whether every element over `dim` (all, if empty) is non-zero."""
def any(self: Array, dim: int | Sequence[int] = ..., keepdim: bool = ..., *, out: Any = ...) -> Array:
    r"""Whether some element over `dim` (all, if empty) is non-zero."""
def linalg_vector_norm(self: Array, ord: Number = ..., dims: int | Sequence[int] | None = ..., keep_dims: bool = ..., dtype: DTypeLike | None = ..., *, out: Any = ...) -> Array:
    r"""The norm of order `ord` over `dims`, as `norm` defines it, in `self`'s type or float32."""
def log_sum_exp(self: Array, dim: int | Sequence[int] = ..., keep_dim: bool = ..., *, out: Any = ...) -> Array:
    r"""`log(sum(exp(self)))` over `dim` (all, if empty), without overflow."""
def mean(self: Array, dim: int | Sequence[int] = ..., keep_dim: bool = ..., dtype: DTypeLike | None = ..., *, out: Any = ...) -> Array:
    r"""The mean over `dim` (all, if empty) of `self` as `dtype`, which for integers is float32 by default.
    
    An integer `dtype` rounds toward zero."""
def mean_v2(self: Array, dim: int | Sequence[int] = ..., keep_dim: bool = ..., noop_with_empty_axes: bool = ..., *, out: Any = ...) -> Array:
    r"""The mean over `dim`, in `self`'s type. If `dim` is empty: over all, or with the flag `self` itself."""
def norm(self: Array, p_scalar: Number = ..., dim: int | Sequence[int] = ..., keepdim: bool = ..., *, out: Any = ...) -> Array:
    r"""`sum(abs(self) ** p) ** (1 / p)` over `dim` (all, if empty). For p = 0 it counts the non-zeros."""
def prod(self: Array, dtype: DTypeLike | None = ..., *, out: Any = ...) -> Array:
    r"""The product of all of `self` as `dtype`, which for integers is int64 by default."""
def prod_dim(self: Array, dim: int, keep_dim: bool = ..., dtype: DTypeLike | None = ..., *, out: Any = ...) -> Array:
    r"""The product along `dim` of `self` as `dtype`, which for integers is int64 by default."""
def reduce_log_sum(data: Array, axes: int | Sequence[int] = ..., keep_dims: bool = ..., noop_with_empty_axes: bool = ..., *, out: Any = ...) -> Array:
    r"""`log(sum(data))` over `axes`. If that is empty: over all, or with the flag `data` itself."""
def reduce_nansum(self: Array, dim: int | Sequence[int] = ..., keep_dim: bool = ..., dtype: DTypeLike | None = ..., *, out: Any = ...) -> Array:
    r"""The sum over `dim` (all, if empty), with NaN taken as 0."""
def reduce_sum(self: Array, dims: int | Sequence[int] = ..., keep_dims: bool = ..., dtype: DTypeLike | None = ..., *, out: Any = ...) -> Array:
    r"""The sum over `dims` (all, if empty) of `self` as `dtype`, which for integers is int64 by default."""
def apply_rotary_pos_emb(query: Array, key: Array, cos: Array, sin: Array, layout: int = ...) -> tuple[Array, Array]:
    r"""Rotary embedding, by halves, of `query` and `key` in place.
    
    The one `layout` is 1: batch, sequence, heads, and a head's elements."""
def rotary_position_embedding(x: Array, cos: Array, sin: Array, mode: int = ..., *, out: Any = ...) -> Array:
    r"""`x * cos + rotate(x) * sin`, where `rotate` makes each pair `(a, b)` of the last axis `(-b, a)`.
    
    `mode` 0 pairs the two halves, 1 neighbours, and 2 the quarters of each half. 3 pairs neighbours, and
    gives the results in halves."""
def ceil(self: Array, *, out: Any = ...) -> Array:
    r"""The nearest whole number that is no less."""
def floor(self: Array, *, out: Any = ...) -> Array:
    r"""The nearest whole number that is no greater."""
def frac(input: Array, *, out: Any = ...) -> Array:
    r"""`input - trunc(input)`."""
def inplace_ceil(self: Array) -> Array:
    r"""The nearest whole number that is no less."""
def inplace_floor(self: Array) -> Array:
    r"""The nearest whole number that is no greater."""
def inplace_frac(input: Array) -> Array:
    r"""`input - trunc(input)`."""
def inplace_round(self: Array) -> Array:
    r"""The nearest whole number; the even one of two."""
def inplace_round_decimals(self: Array, decimals: int = ...) -> Array:
    r"""The nearest multiple of `10 ** -decimals`; the even one of two. An integer result must fit its type."""
def inplace_trunc(self: Array) -> Array:
    r"""The whole part: `self` rounded toward zero."""
def round(self: Array, *, out: Any = ...) -> Array:
    r"""The nearest whole number; the even one of two."""
def round_decimals(self: Array, decimals: int = ..., *, out: Any = ...) -> Array:
    r"""The nearest multiple of `10 ** -decimals`; the even one of two. An integer result must fit its type."""
def trunc(self: Array, *, out: Any = ...) -> Array:
    r"""The whole part: `self` rounded toward zero."""
def cummax(self: Array, dim: int, *, out: Any = ...) -> tuple[Array, Array]:
    r"""The largest element so far along `dim`, and the last index that held it. NaN wins."""
def cummin(self: Array, dim: int, *, out: Any = ...) -> tuple[Array, Array]:
    r"""The smallest element so far along `dim`, and the last index that held it. NaN wins."""
def cumprod(input: Array, dim: Number, dtype: DTypeLike | None = ..., *, out: Any = ...) -> Array:
    r"""The running product along `dim` of `input` as `dtype`, which is its own type by default."""
def cumsum(self: Array, dim: int, dtype: DTypeLike | None = ..., *, out: Any = ...) -> Array:
    r"""The running sum along `dim` of `self` as `dtype`, which for integers is int64 by default."""
def cumsum_v2(self: Array, dim: int, exclusive: bool = ..., reverse: bool = ..., *, out: Any = ...) -> Array:
    r"""The running sum along `dim`: without each element itself if `exclusive`, from the end if `reverse`."""
def inplace_cumprod(input: Array, dim: Number) -> Array:
    r"""The running product along `dim`, written into `input`."""
def embedding_dense_backward(grad: Array, indices: Array, num_weights: int, padding_idx: int = ..., scale_grad_by_freq: bool = ..., *, out: Any = ...) -> Array:
    r"""The gradient of `embedding` for its weights: for each index, the sum or mean of its rows of `grad`.
    
    Row `padding_idx`, if there is one, is zero."""
def index_add(self: Array, dim: int, index: Array, source: Array, alpha: Number = ..., *, out: Any = ...) -> Array:
    r"""`self` with `alpha` times each slice of `source` along `dim` added to the slice that `index` names."""
def index_copy(self: Array, dim: int, index: Array, source: Array, *, out: Any = ...) -> Array:
    r"""`self` with each slice of `source` along `dim` in place of the slice that `index` names."""
def index_fill(self: Array, dim: int, index: Array, value: Number, *, out: Any = ...) -> Array:
    r"""`self` with `value` throughout the slices along `dim` that `index` names, from the end if negative."""
def index_put_impl(self: Array, indices: Sequence[Array], values: Array, accumulate: bool = ..., unsafe: bool = ...) -> Array:
    r"""`self[indices] = values` as in NumPy, or `+=` with `accumulate`; None stands for a whole dimension.
    
    A boolean mask must be the only index. Indices are checked whatever `unsafe` says."""
def inplace_index_copy(self: Array, dim: int, index: Array, source: Array) -> Array:
    r"""`self` with each slice of `source` along `dim` in place of the slice that `index` names."""
def inplace_index_fill(self: Array, dim: int, index: Array, value: Number) -> Array:
    r"""`self` with `value` throughout the slices along `dim` that `index` names, from the end if negative."""
def inplace_masked_scatter(self: Array, mask: Array, source: Array) -> Array:
    r"""Write the elements of `source`, one after another, into `self` where `mask` is true."""
def inplace_scatter(self: Array, dim: int, index: Array, src: Array, reduce: int = ...) -> Array:
    r"""`out[index[i][j]][j] = src[i][j]` for `dim` 0, and so on; `reduce` 1 adds, and 2 multiplies.
    
    Multiplying complex numbers is refused."""
def inplace_scatter_update(data: Array, indices: Array, updates: Array, axis: int) -> Array:
    r"""Write each sample `updates[i]` into `data[i]` from the offset `indices[i]` along `axis`.
    
    Indices of two dimensions are refused."""
def inplace_scatter_value(self: Array, dim: int, index: Array, value: Number, reduce: int = ...) -> Array:
    r"""`scatter` with one value for every index."""
def scatter(self: Array, dim: int, index: Array, src: Array, reduce: int = ..., *, out: Any = ...) -> Array:
    r"""`out[index[i][j]][j] = src[i][j]` for `dim` 0, and so on; `reduce` 1 adds, and 2 multiplies.
    
    Multiplying complex numbers is refused."""
def scatter_add(self: Array, dim: int, index: Array, src: Array, *, out: Any = ...) -> Array:
    r"""`out[index[i][j]][j] += src[i][j]` for `dim` 0, and so on, starting from `self`."""
def scatter_nd(data: Array, indices: Array, updates: Array, *, out: Any = ...) -> Array:
    r"""`data` with `updates` in the elements or slices whose leading coordinates are the rows of `indices`."""
def scatter_nd_update(var: Array, indices: Array, updates: Array) -> Array:
    r"""`scatter_nd`, written into `var`."""
def scatter_value(self: Array, dim: int, index: Array, value: Number, reduce: int = ..., *, out: Any = ...) -> Array:
    r"""`scatter` with one value for every index."""
def clamp(self: Array, clip_value_min: Number | None = ..., clip_value_max: Number | None = ..., *, out: Any = ...) -> Array:
    r"""`max(min(self, clip_value_max), clip_value_min)`, for numbers of which one may be None.
    
    If the bounds cross, the lower one wins, as CANN documents; in PyTorch the upper one does. A bound beyond
    an integer type is taken as that type's limit."""
def clamp_max(self: Array, clip_value_max: Number, *, out: Any = ...) -> Array:
    r"""`min(self, clip_value_max)`, for a number."""
def clamp_max_tensor(self: Array, max: Array, *, out: Any = ...) -> Array:
    r"""`min(self, max)`."""
def clamp_min(self: Array, clip_value_min: Number, *, out: Any = ...) -> Array:
    r"""`max(self, clip_value_min)`, for a number."""
def clamp_min_tensor(self: Array, clip_value_min: Array, *, out: Any = ...) -> Array:
    r"""`max(self, clip_value_min)`."""
def clamp_tensor(self: Array, clip_value_min: Array | None = ..., clip_value_max: Array | None = ..., *, out: Any = ...) -> Array:
    r"""`Clamp` for bounds that are tensors."""
def inplace_clamp_max(self: Array, clip_value_max: Number) -> Array:
    r"""`min(self, clip_value_max)`, for a number."""
def inplace_clamp_max_tensor(self: Array, max: Array) -> Array:
    r"""`min(self, max)`."""
def inplace_clamp_min_tensor(self: Array, clip_value_min: Array) -> Array:
    r"""`max(self, clip_value_min)`."""
def inplace_masked_fill_scalar(self: Array, mask: Array, value: Number) -> Array:
    r"""Writes a number, converted as by `Cast`, into `self` where `mask` holds."""
def inplace_masked_fill_tensor(self: Array, mask: Array, value: Array) -> Array:
    r"""Writes a 0-d tensor, converted as by `Cast`, into `self` where `mask` holds."""
def inplace_nan_to_num(self: Array, nan: float = ..., posinf: float | None = ..., neginf: float | None = ...) -> Array:
    r"""`self` with NaN and each infinity replaced; the latter by default with the type's finite extremes."""
def maximum(self: Array, other: Array, *, out: Any = ...) -> Array:
    r"""The larger of each pair. NaN wins."""
def minimum(self: Array, other: Array, *, out: Any = ...) -> Array:
    r"""The smaller of each pair. NaN wins."""
def nan_to_num(self: Array, nan: float = ..., posinf: float | None = ..., neginf: float | None = ..., *, out: Any = ...) -> Array:
    r"""`self` with NaN and each infinity replaced; the latter by default with the type's finite extremes."""
def s_where(condition: Array, self: Array, other: Array, *, out: Any = ...) -> Array:
    r"""`self` where `condition` holds, and `other` elsewhere."""
def cat(tensors: Sequence[Array], dim: int = ..., *, out: Any = ...) -> Array:
    r"""The tensors end to end along `dim`. One of shape `[0]` joins tensors of any rank."""
def expand(self: Array, size: int | Sequence[int], *, out: Any = ...) -> Array:
    r"""`self` broadcast to the shape `size`, in which -1 keeps a dimension as it is."""
def flatten(self: Array, axis: int = ..., *, out: Any = ...) -> Array:
    r"""A matrix whose rows count the dimensions before `axis`, and whose columns count the rest."""
def flip(self: Array, dims: int | Sequence[int], *, out: Any = ...) -> Array:
    r"""`self` reversed along each of `dims`."""
def inplace_copy(self: Array, src: Array) -> Array:
    r"""Write `src` into `self`, broadcast to its shape and converted to its type as `cast` would."""
def inplace_tril(self: Array, diagonal: int = ...) -> Array:
    r"""Each matrix with zeros above the diagonal that lies `diagonal` places over the main one."""
def inplace_triu(self: Array, diagonal: int = ...) -> Array:
    r"""Each matrix with zeros below the diagonal that lies `diagonal` places over the main one."""
def permute(self: Array, dims: int | Sequence[int], *, out: Any = ...) -> Array:
    r"""`self` with its dimensions in the order `dims`."""
def repeat(self: Array, repeats: int | Sequence[int], *, out: Any = ...) -> Array:
    r"""`self` tiled this many times along each dimension. Extra counts add dimensions in front."""
def repeat_interleave(self: Array, repeats: Array, output_size: int, *, out: Any = ...) -> Array:
    r"""`repeat_interleave_with_dim` of `self` as one long row."""
def repeat_interleave_int_with_dim(self: Array, repeats: int, dim: int, output_size: int, *, out: Any = ...) -> Array:
    r"""Each element `repeats` times over along `dim`, whose length becomes `output_size`."""
def repeat_interleave_with_dim(self: Array, repeats: Array, dim: int, output_size: int, *, out: Any = ...) -> Array:
    r"""Each element along `dim` as many times over as `repeats` says; the counts add up to `output_size`."""
def roll(x: Array, shifts: int | Sequence[int], dims: int | Sequence[int] = ..., *, out: Any = ...) -> Array:
    r"""`x` rotated toward higher indices by `shifts` along `dims`, or if that is empty, as one long row."""
def slice(self: Array, dim: int, start: int, end: int, step: int = ..., *, out: Any = ...) -> Array:
    r"""`start:end:step` along `dim`, as in Python. The step is positive."""
def slice_v2(self: Array, starts: int | Sequence[int], ends: int | Sequence[int], axes: int | Sequence[int], steps: int | Sequence[int], *, out: Any = ...) -> Array:
    r"""`slice` along each of several dimensions."""
def split_tensor(self: Array, split_sections: int, dim: int = ..., *, out: Any = ...) -> list[Array]:
    r"""`self` cut along `dim` into parts of length `split_sections`, of which the last may be shorter."""
def split_with_size(self: Array, split_size: int | Sequence[int], dim: int = ..., *, out: Any = ...) -> list[Array]:
    r"""`self` cut along `dim` into parts of these lengths."""
def stack(tensors: Sequence[Array], dim: int = ..., *, out: Any = ...) -> Array:
    r"""Tensors of one shape, side by side along a new dimension `dim`."""
def tril(self: Array, diagonal: int = ..., *, out: Any = ...) -> Array:
    r"""Each matrix with zeros above the diagonal that lies `diagonal` places over the main one."""
def triu(self: Array, diagonal: int = ..., *, out: Any = ...) -> Array:
    r"""Each matrix with zeros below the diagonal that lies `diagonal` places over the main one."""
def log_softmax(self: Array, dim: int = ..., *, out: Any = ...) -> Array:
    r"""`self - log(sum(exp(self)))` along `dim`."""
def log_softmax_backward(grad_output: Array, output: Array, dim: int = ..., *, out: Any = ...) -> Array:
    r"""`grad_output - exp(output) * sum(grad_output)` along `dim`."""
def masked_softmax_with_rel_pos_bias(x: Array, atten_mask: Array | None, relative_pos_bias: Array, scale_value: float = ..., inner_precision_mode: int = ..., *, out: Any = ...) -> Array:
    r"""`softmax(scale_value * x + atten_mask + relative_pos_bias)`, a mask per window and a bias per head.
    
    `x` is [batch, windows, heads, queries, keys], or has the first two merged. Every `inner_precision_mode`
    works in float32."""
def scaled_masked_softmax(x: Array, mask: Array, scale: float = ..., fix_triu_mask: bool = ..., *, out: Any = ...) -> Array:
    r"""`softmax(scale * x)` along the last of 4 dimensions, leaving out the places where `mask` is true.
    
    A row that is masked throughout comes out uniform. `fix_triu_mask` must be false, as in CANN."""
def scaled_masked_softmax_backward(grad_output: Array, y: Array, mask: Array, scale: float = ..., fix_triu_mask: bool = ..., *, out: Any = ...) -> Array:
    r"""The gradient of `scaled_masked_softmax`, from its result."""
def softmax(self: Array, dim: int = ..., *, out: Any = ...) -> Array:
    r"""`exp(self) / sum(exp(self))` along `dim`."""
def softmax_backward(grad_output: Array, output: Array, dim: int = ..., *, out: Any = ...) -> Array:
    r"""`output * (grad_output - sum(grad_output * output))` along `dim`."""
def argsort(self: Array, dim: int = ..., descending: bool = ..., *, out: Any = ...) -> Array:
    r"""The indices that put `self` in order along `dim`."""
def kthvalue(self: Array, k: int, dim: int = ..., keepdim: bool = ..., *, out: Any = ...) -> tuple[Array, Array]:
    r"""The `k`th smallest element along `dim`, counting from 1, and its index."""
def median(self: Array, *, out: Any = ...) -> Array:
    r"""The middle of all elements, or the lower of the middle two. It is NaN if any of them is."""
def sort(self: Array, stable: bool = ..., dim: int = ..., descending: bool = ..., *, out: Any = ...) -> tuple[Array, Array]:
    r"""`self` in order along `dim`, and the index that each element had. It is stable in any case."""
def topk(self: Array, k: int, dim: int = ..., largest: bool = ..., sorted: bool = ..., *, out: Any = ...) -> tuple[Array, Array]:
    r"""The `k` largest or smallest elements along `dim`, and their indices. They are sorted in any case."""
def digamma(self: Array, *, out: Any = ...) -> Array:
    r"""The derivative of `lgamma`: -inf at 0.0, inf at -0.0, and NaN at the negative integers."""
def erf(self: Array, *, out: Any = ...) -> Array:
    r"""The error function."""
def erfc(self: Array, *, out: Any = ...) -> Array:
    r"""`1 - erf(self)`, accurate where that is small."""
def erfinv(self: Array, *, out: Any = ...) -> Array:
    r"""The inverse of the error function: infinite at -1 and 1, and NaN beyond."""
def inplace_erf(self: Array) -> Array:
    r"""The error function."""
def inplace_erfc(self: Array) -> Array:
    r"""`1 - erf(self)`, accurate where that is small."""
def inplace_erfinv(self: Array) -> Array:
    r"""The inverse of the error function: infinite at -1 and 1, and NaN beyond."""
def inplace_sinc(self: Array) -> Array:
    r"""`sin(pi * self) / (pi * self)`, and 1 at 0."""
def inplace_x_log_y_scalar_other(self: Array, other: Number) -> Array:
    r"""`XLogYTensor` for a number `other`."""
def inplace_x_log_y_tensor(self: Array, other: Array) -> Array:
    r"""`self * log(other)`, but 0 where `self` is 0 and `other` is not NaN."""
def lgamma(self: Array, *, out: Any = ...) -> Array:
    r"""`log(|gamma(self)|)`, which is infinite at 0 and the negative integers."""
def logit(input: Array, eps: float = ..., *, out: Any = ...) -> Array:
    r"""`log(p / (1 - p))`, where p is `input` kept from `eps` to `1 - eps`, unless `eps` is negative."""
def sinc(self: Array, *, out: Any = ...) -> Array:
    r"""`sin(pi * self) / (pi * self)`, and 1 at 0."""
def x_log_y_scalar_other(self: Array, other: Number, *, out: Any = ...) -> Array:
    r"""`XLogYTensor` for a number `other`."""
def x_log_y_scalar_self(self: Number, other: Array, *, out: Any = ...) -> Array:
    r"""`XLogYTensor` for a number `self`."""
def x_log_y_tensor(self: Array, other: Array, *, out: Any = ...) -> Array:
    r"""`self * log(other)`, but 0 where `self` is 0 and `other` is not NaN."""
def xlog1py(x: Array, y: Array, *, out: Any = ...) -> Array:
    r"""`x * log(1 + y)`, but 0 where `x` is 0 and `y` is not NaN."""
def histc(self: Array, bins: int = ..., min: Number = ..., max: Number = ..., *, out: Any = ...) -> Array:
    r"""How many elements fall in each of `bins` equal parts of the range from `min` to `max`, ends included.
    
    If those are equal, the range is that of `self`, and the counts mean nothing unless it is finite."""
def std(self: Array, dim: int | Sequence[int] | None = ..., correction: int = ..., keepdim: bool = ..., *, out: Any = ...) -> Array:
    r"""The standard deviation over `dim` (all, if empty or None), with the divisor `N - correction`."""
def std_mean_correction(self: Array, dim: int | Sequence[int] | None = ..., correction: int = ..., keepdim: bool = ..., *, out: Any = ...) -> tuple[Array, Array]:
    r"""The standard deviation, with the divisor `N - correction`, and the mean, over `dim`."""
def var(self: Array, dim: int | Sequence[int] | None = ..., unbiased: bool = ..., keepdim: bool = ..., *, out: Any = ...) -> Array:
    r"""The variance over `dim` (all, if empty or None), with the divisor `N - 1` if `unbiased`, or `N`."""
def var_correction(self: Array, dim: int | Sequence[int] | None = ..., correction: int = ..., keepdim: bool = ..., *, out: Any = ...) -> Array:
    r"""The variance over `dim` (all, if empty or None), with the divisor `N - correction`."""
def var_mean(self: Array, dim: int | Sequence[int] | None = ..., correction: int = ..., keepdim: bool = ..., *, out: Any = ...) -> tuple[Array, Array]:
    r"""The variance, with the divisor `N - correction`, and the mean, over `dim` (all, if empty or None)."""
def acos(input: Array, *, out: Any = ...) -> Array:
    r"""The inverse cosine, from 0 to pi."""
def acosh(self: Array, *, out: Any = ...) -> Array:
    r"""The inverse hyperbolic cosine, which is NaN below 1."""
def asin(self: Array, *, out: Any = ...) -> Array:
    r"""The inverse sine, from -pi/2 to pi/2."""
def asinh(input: Array, *, out: Any = ...) -> Array:
    r"""The inverse hyperbolic sine."""
def atan(input: Array, *, out: Any = ...) -> Array:
    r"""The inverse tangent, from -pi/2 to pi/2."""
def atan2(self: Array, other: Array, *, out: Any = ...) -> Array:
    r"""The angle of the point whose y is `self` and whose x is `other`, from -pi to pi."""
def atanh(input: Array, *, out: Any = ...) -> Array:
    r"""The inverse hyperbolic tangent, which is NaN beyond -1 and 1."""
def cos(input: Array, *, out: Any = ...) -> Array:
    r"""The cosine."""
def cosh(self: Array, *, out: Any = ...) -> Array:
    r"""The hyperbolic cosine."""
def inplace_acos(input: Array) -> Array:
    r"""The inverse cosine, from 0 to pi."""
def inplace_acosh(self: Array) -> Array:
    r"""The inverse hyperbolic cosine, which is NaN below 1."""
def inplace_asin(self: Array) -> Array:
    r"""The inverse sine, from -pi/2 to pi/2."""
def inplace_asinh(input: Array) -> Array:
    r"""The inverse hyperbolic sine."""
def inplace_atan(input: Array) -> Array:
    r"""The inverse tangent, from -pi/2 to pi/2."""
def inplace_atan2(self: Array, other: Array) -> Array:
    r"""The angle of the point whose y is `self` and whose x is `other`, from -pi to pi."""
def inplace_atanh(input: Array) -> Array:
    r"""The inverse hyperbolic tangent, which is NaN beyond -1 and 1."""
def inplace_cos(input: Array) -> Array:
    r"""The cosine."""
def inplace_cosh(self: Array) -> Array:
    r"""The hyperbolic cosine."""
def inplace_sin(self: Array) -> Array:
    r"""The sine."""
def inplace_sinh(self: Array) -> Array:
    r"""The hyperbolic sine."""
def inplace_tan(self: Array) -> Array:
    r"""The tangent."""
def sin(self: Array, *, out: Any = ...) -> Array:
    r"""The sine."""
def sinh(self: Array, *, out: Any = ...) -> Array:
    r"""The hyperbolic sine."""
def tan(self: Array, *, out: Any = ...) -> Array:
    r"""The tangent."""
