/* Enough of CUDA for generated kernels to build as host C++. The rest is in cuda_runner.cpp. */
struct Index { unsigned x; };
extern __thread Index threadIdx, blockIdx;
extern Index gridDim;
#define blockDim Index{THREADS}
int meet_block(int line, int vote);
unsigned __match_any_sync(unsigned members, unsigned long long value);
unsigned long long offer_to_warp(unsigned members, unsigned long long value, unsigned from);
template <class T> T __shfl_xor_sync(unsigned members, T value, unsigned gap) {
    unsigned long long bits = 0;
    __builtin_memcpy(&bits, &value, sizeof value);
    bits = offer_to_warp(members, bits, threadIdx.x ^ gap);
    __builtin_memcpy(&value, &bits, sizeof value);
    return value;
}

#define __umul64hi(a, b) (unsigned long long)((unsigned __int128)(a) * (b) >> 64)
#define __ffs __builtin_ffs
#define __device__
#define __global__
#define __grid_constant__
#define __launch_bounds__(...)
#define __forceinline__ inline
#define __noinline__
#define __shared__ static /* blocks run one after another */
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __syncthreads() (void)meet_block(__LINE__, 0)
#define __syncthreads_or(vote) meet_block(__LINE__, vote)
#define __threadfence() (void)0

/* Relaxed, as in CUDA, so that ThreadSanitizer takes no ordering from them. */
template <class T, class U> T atomicAdd(T *word, U value) { return __atomic_fetch_add(word, value, __ATOMIC_RELAXED); }
template <class T> T add_floats(T *word, T value) {
    T old, sum;
    __atomic_load(word, &old, __ATOMIC_RELAXED);
    do sum = old + value;
    while (!__atomic_compare_exchange(word, &old, &sum, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED));
    return old;
}
inline float atomicAdd(float *word, float value) { return add_floats(word, value); }
inline double atomicAdd(double *word, double value) { return add_floats(word, value); }
template <class T, class U> T atomicExch(T *word, U value) { return __atomic_exchange_n(word, value, __ATOMIC_RELAXED); }
template <class T> void atomicMax(T *word, T value) {
    T old = __atomic_load_n(word, __ATOMIC_RELAXED);
    while (old < value && !__atomic_compare_exchange_n(word, &old, value, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {}
}
