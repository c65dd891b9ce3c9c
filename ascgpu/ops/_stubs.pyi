# Made from the operator table by `python -m tools.from_table`.
from collections.abc import Sequence
from typing import Any, TypeAlias

Array: TypeAlias = Any
DTypeLike: TypeAlias = Any

def elu_backward(grad_output: Array, alpha: complex, scale: complex, input_scale: complex, is_result: bool, self_or_result: Array, *, out: Any = ...) -> Array:
    r"""The gradient of `elu`, from its input or, unless `alpha` is negative, its result."""
def fast_gelu_backward(grad_output: Array, self: Array, *, out: Any = ...) -> Array:
    r"""The gradient of `fast_gelu`."""
def gelu_backward(grad_output: Array, self: Array, *, out: Any = ...) -> Array:
    r"""The gradient of the exact GELU.
    
    That is as CANN documents it, although `gelu` is the tanh form. The slopes differ by less than 0.001."""
def gelu_backward_v2(grad_output: Array, self: Array, approximate: str = ..., *, out: Any = ...) -> Array:
    r"""The gradient of `gelu_v2`. `approximate` is "none" or "tanh"."""
def hardshrink_backward(grad_output: Array, self: Array, lambd: complex = ..., *, out: Any = ...) -> Array:
    r"""0 where `abs(self) <= lambd`, and `grad_output` elsewhere. A negative `lambd` counts as 0."""
def hardsigmoid_backward(grad_output: Array, self: Array, *, out: Any = ...) -> Array:
    r"""`grad_output / 6` where `abs(self) < 3`, and 0 elsewhere."""
def hardswish_backward(grad_output: Array, self: Array, *, out: Any = ...) -> Array:
    r"""The gradient of `hardswish`, with the curve's slopes at -3 and 3."""
def hardswish_backward_v2(grad_output: Array, self: Array, *, out: Any = ...) -> Array:
    r"""The gradient of `hardswish`, with slopes of 0 at -3 and 1 at 3."""
def hardtanh_backward(grad_output: Array, self: Array, min: complex = ..., max: complex = ..., *, out: Any = ...) -> Array:
    r"""0 where `self < min` or `self > max`, and `grad_output` elsewhere.
    
    Unlike PyTorch, it lets the gradient through at the bounds themselves."""
def leaky_relu_backward(grad_output: Array, self: Array, negative_slope: complex = ..., self_is_result: bool = ..., *, out: Any = ...) -> Array:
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
def softplus_backward(grad_output: Array, self: Array, beta: complex = ..., threshold: complex = ..., *, out: Any = ...) -> Array:
    r"""The gradient of `softplus`."""
def softshrink_backward(grad_output: Array, self: Array, lambd: complex = ..., *, out: Any = ...) -> Array:
    r"""0 where `abs(self) <= lambd`, and `grad_output` elsewhere."""
def swish_backward(grad_output: Array, self: Array, beta: complex | None = ..., *, out: Any = ...) -> Array:
    r"""The gradient of `swish`."""
def tanh_backward(grad_output: Array, output: Array, *, out: Any = ...) -> Array:
    r"""`grad_output * (1 - output**2)`."""
def threshold_backward(grad_output: Array, self: Array, threshold: complex = ..., *, out: Any = ...) -> Array:
    r"""The gradient of `threshold` and `relu`: 0 where `self <= threshold`, and `grad_output` elsewhere."""
def add_relu(self: Array, other: Array, alpha: complex = ..., *, out: Any = ...) -> Array:
    r"""`max(self + alpha * other, 0)`."""
def celu(self: Array, alpha: complex = ..., *, out: Any = ...) -> Array:
    r"""`self` where it is positive, else `alpha * (exp(self / alpha) - 1)`."""
def elu(self: Array, alpha: complex = ..., scale: complex = ..., input_scale: complex = ..., *, out: Any = ...) -> Array:
    r"""`scale * self` where `self` is positive, else `scale * alpha * (exp(input_scale * self) - 1)`."""
def fast_gelu(self: Array, *, out: Any = ...) -> Array:
    r"""`self * sigmoid(1.702 * self)`."""
def gelu(self: Array, *, out: Any = ...) -> Array:
    r"""GELU's tanh form: `self / 2 * (1 + tanh(sqrt(2 / pi) * (self + 0.044715 * self**3)))`.
    
    PyTorch's default is the exact form, which is `gelu_v2`."""
def gelu_v2(x: Array, approximate: int = ..., *, out: Any = ...) -> Array:
    r"""`x / 2 * (1 + erf(x / sqrt(2)))`, or with `approximate` 1 the tanh form."""
def hardshrink(self: Array, lambd: complex = ..., *, out: Any = ...) -> Array:
    r"""0 where `abs(self) <= lambd`, and `self` elsewhere."""
def hardsigmoid(self: Array, *, out: Any = ...) -> Array:
    r"""`clip(self / 6 + 1 / 2, 0, 1)`. Integer results are truncated."""
def hardswish(self: Array, *, out: Any = ...) -> Array:
    r"""`self * hardsigmoid(self)`."""
def hardtanh(self: Array, clip_value_min: complex = ..., clip_value_max: complex = ..., *, out: Any = ...) -> Array:
    r"""`clip(self, clip_value_min, clip_value_max)`."""
def heaviside(input: Array, values: Array, *, out: Any = ...) -> Array:
    r"""1 where `input` is positive, `values` where it is 0, and 0 elsewhere."""
def inplace_add_relu(self: Array, other: Array, alpha: complex = ...) -> Array:
    r"""`max(self + alpha * other, 0)`."""
def inplace_celu(self: Array, alpha: complex = ...) -> Array:
    r"""`self` where it is positive, else `alpha * (exp(self / alpha) - 1)`."""
def inplace_elu(self: Array, alpha: complex = ..., scale: complex = ..., input_scale: complex = ...) -> Array:
    r"""`scale * self` where `self` is positive, else `scale * alpha * (exp(input_scale * self) - 1)`."""
def inplace_hardsigmoid(self: Array) -> Array:
    r"""`clip(self / 6 + 1 / 2, 0, 1)`. Integer results are truncated."""
def inplace_hardswish(self: Array) -> Array:
    r"""`self * hardsigmoid(self)`."""
def inplace_hardtanh(self: Array, clip_value_min: complex = ..., clip_value_max: complex = ...) -> Array:
    r"""`clip(self, clip_value_min, clip_value_max)`."""
def inplace_leaky_relu(self: Array, negative_slope: complex = ...) -> Array:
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
def inplace_threshold(self: Array, threshold: complex, value: complex) -> Array:
    r"""`value` where `self <= threshold`, and `self` elsewhere."""
def leaky_relu(self: Array, negative_slope: complex = ..., *, out: Any = ...) -> Array:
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
def shrink(self: Array, lambd: complex = ..., bias: complex = ..., *, out: Any = ...) -> Array:
    r"""0 where `abs(self) <= lambd`, and `self - sign(self) * bias` elsewhere."""
def sigmoid(self: Array, *, out: Any = ...) -> Array:
    r"""`1 / (1 + exp(-self))`."""
def silu(self: Array, *, out: Any = ...) -> Array:
    r"""`self * sigmoid(self)`."""
def softplus(self: Array, beta: complex = ..., threshold: complex = ..., *, out: Any = ...) -> Array:
    r"""`log(1 + exp(beta * self)) / beta`, or `self` where `beta * self > threshold`."""
def softshrink(self: Array, lambd: complex = ..., *, out: Any = ...) -> Array:
    r"""`self` moved toward 0 by `lambd`, and no further than 0."""
def squared_relu(input: Array, *, out: Any = ...) -> Array:
    r"""`max(input, 0) ** 2`."""
def swish(self: Array, beta: complex | None = ..., *, out: Any = ...) -> Array:
    r"""`self * sigmoid(beta * self)`. `beta` is 1 unless it is given."""
def tanh(self: Array, *, out: Any = ...) -> Array:
    r"""The hyperbolic tangent."""
def threshold(self: Array, threshold: complex, value: complex, *, out: Any = ...) -> Array:
    r"""`value` where `self <= threshold`, and `self` elsewhere."""
def add(self: Array, other: Array, alpha: complex = ..., *, out: Any = ...) -> Array:
    r"""`self + alpha * other`."""
def adds(self: Array, other: complex, alpha: complex = ..., *, out: Any = ...) -> Array:
    r"""`self + alpha * other`, for a number `other`."""
def inplace_add(self: Array, other: Array, alpha: complex = ...) -> Array:
    r"""`self + alpha * other`."""
def inplace_adds(self: Array, other: complex, alpha: complex = ...) -> Array:
    r"""`self + alpha * other`, for a number `other`."""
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
