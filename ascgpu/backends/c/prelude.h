
typedef signed char i8;
typedef short i16;
typedef int i32;
typedef long long i64;
typedef unsigned char u8;
typedef unsigned short u16;
typedef unsigned u32;
typedef unsigned long long u64;
typedef float f32;
typedef double f64;

#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#if CUDA || defined __FMA__ || defined __ARM_FEATURE_FMA
#define MULTIPLY_ADD(a, b, c) __builtin_fmaf(a, b, c)
#else
#define MULTIPLY_ADD(a, b, c) ((a) * (b) + (c))
#endif
#define RARELY(condition) __builtin_expect(condition, 0)
#define CELL __attribute__((aligned(8)))
#define FUEL 1024 /* loop turns between looks at the halt word */
#define HALTED(rank) (RARELY(--fuel == 0) && (fuel = FUEL, halted(core, rank)))

#if CUDA
#ifndef THREADS
#define THREADS 512
#endif
#define THREAD threadIdx.x
#define DEPTH 4 /* chunks that a thread loads before it uses one */
#define KERNEL_OF(...) extern "C" __global__ void __launch_bounds__(__VA_ARGS__) ENTRY(const __grid_constant__ Arguments in)
#define KERNEL KERNEL_OF(THREADS)
#define INLINE static __device__ __forceinline__
#define OUTLINE static __device__ __noinline__
#define REGISTER __shared__ __align__(16)
#define BARRIER() __syncthreads()
#define AGREED(value) from_first_thread([&] { return value; })
/* These acquire and release, as on the host. A fence counts only in the thread that touches the word, and a
   barrier then extends it to the block. */
INLINE i64 PEEK(i64 *word) { const i64 value = atomicAdd((u64 *)word, 0); __threadfence(); return value; }
INLINE void POKE(i64 *word, i64 value) { __threadfence(); atomicExch((u64 *)word, value); }
#define IS_TAKEN(word) (atomicExch((u64 *)(word), 1) || (__threadfence(), false))
#define RAISE(word, value) atomicMax(word, value)
#define PRODUCT INLINE
#define STEERING INLINE
#if __CUDA_ARCH__ >= 800
INLINE f32 FLOAT_MIN(f32 a, f32 b) { asm("min.NaN.f32 %0, %0, %1;" : "+f"(a) : "f"(b)); return a; }
INLINE f32 FLOAT_MAX(f32 a, f32 b) { asm("max.NaN.f32 %0, %0, %1;" : "+f"(a) : "f"(b)); return a; }
#endif
template <class T> INLINE T FLOAT_MIN(T a, T b) { return a < b || a != a ? a : b; }
template <class T> INLINE T FLOAT_MAX(T a, T b) { return a > b || a != a ? a : b; }

/* V lanes that move as one. Narrow ones stay packed in words, or each would take a whole register. */
template <class T, int V, bool packed = (sizeof(T) < 4 && sizeof(T) * V >= 4)> struct __align__(sizeof(T) * V) Chunk {
    T lanes[V];
    __device__ T get(int v) const { return lanes[v]; }
    __device__ void set(int v, T lane) { lanes[v] = lane; }
};
template <class T, int V> struct __align__(sizeof(T) * V) Chunk<T, V, true> {
    static constexpr int BITS = 8 * sizeof(T), PER = 32 / BITS;
    u32 words[V / PER];
    __device__ T get(int v) const { return words[v / PER] >> v % PER * BITS; }
    __device__ void set(int v, T lane) {
        words[v / PER] = (v % PER ? words[v / PER] : 0) | ((u32)lane & ((1u << BITS) - 1)) << v % PER * BITS;
    }
};

template <class T> INLINE T &shared_cell() { __shared__ T cell; return cell; }
template <class Read> INLINE auto from_first_thread(Read read) {
    auto &cell = shared_cell<decltype(read())>();
    BARRIER();
    if (THREAD == 0) cell = read();
    BARRIER();
    return cell;
}
/* Only the first `lanes` threads have anything to add. */
INLINE bool any_of_threads(i32 value, u32) { return __syncthreads_or(value); }
OUTLINE i64 maximum_of_threads(i64 value, u32 lanes) {
    i64 &cell = shared_cell<i64>();
    BARRIER();
    if (THREAD == 0) cell = value;
    BARRIER();
    if (THREAD < lanes) atomicMax(&cell, value);
    BARRIER();
    return cell;
}
INLINE i64 minimum_of_threads(i64 value, u32 lanes) { return ~maximum_of_threads(~value, lanes); }

/* Where several of the first `lanes` threads have one address, the last of them wins. */
template <class T> INLINE void store_in_lane_order(T *to, T value, u32 lanes) {
    const bool last_in_warp = __match_any_sync(~0u, (u64)to) >> THREAD % 32 == 1;
    for (u32 first = 0; first < MIN(lanes, THREADS); first += 32) {
        if (to && last_in_warp && THREAD - first < 32) *to = value;
        BARRIER();
    }
}
#else
#include <assert.h>
#include <sched.h>
#include <stdbool.h>
#include <time.h>
#define THREAD 0
#define INLINE static inline __attribute__((always_inline))
#define OUTLINE static __attribute__((noinline))
#define REGISTER __attribute__((aligned(64)))
#define BARRIER()
#define AGREED(value) (value)
#define PEEK(word) __atomic_load_n(word, __ATOMIC_ACQUIRE)
#define POKE(word, value) __atomic_store_n(word, value, __ATOMIC_RELEASE)
#define RAISE(word, value) for (i64 old = 0; old < (value) && !__atomic_compare_exchange_n(word, &old, value, 0, 0, 0);)
#define IS_TAKEN(word) (__atomic_exchange_n(word, 1, __ATOMIC_ACQUIRE) && (sched_yield(), 1))
#define FLOAT_MIN(a, b) (((a) < (b)) | ((a) != (a)) ? (a) : (b))
#define FLOAT_MAX(a, b) (((a) > (b)) | ((a) != (a)) ? (a) : (b))
#ifdef __clang__
#define PRODUCT OUTLINE
#define STEERING OUTLINE
#else
#define PRODUCT OUTLINE __attribute__((optimize("fp-contract=fast")))
/* Code that only works out addresses and calls lane loops compiles in half the time, and runs as fast. */
#define STEERING OUTLINE __attribute__((optimize("O1", "ira-region=one", "fp-contract=off", "no-strict-aliasing")))
#endif
#endif

#define PUN(name, From, To) INLINE To name(From from) { union { From from; To to; } both = {from}; return both.to; }
PUN(f32_bits, f32, u32)
PUN(f32_from_bits, u32, f32)
PUN(f64_bits, f64, u64)
PUN(f64_from_bits, u64, f64)

INLINE f32 bfloat16_to_float32(u16 half) { return f32_from_bits((u32)half << 16); }
INLINE u16 float32_to_bfloat16(f32 wide) {
#if __CUDA_ARCH__ >= 800
    u16 half;
    asm("cvt.rn.bf16.f32 %0, %1;" : "=h"(half) : "f"(wide));
    return half;
#else
    const u32 bits = f32_bits(wide);
    return (wide == wide ? bits + 0x7fff + (bits >> 16 & 1) : bits | 0x400000) >> 16;
#endif
}
#ifdef __CUDA_ARCH__
#define BUILTIN(name) name
INLINE f32 float16_to_float32(u16 half) { f32 wide; asm("cvt.f32.f16 %0, %1;" : "=f"(wide) : "h"(half)); return wide; }
INLINE u16 float32_to_float16(f32 wide) { u16 half; asm("cvt.rn.f16.f32 %0, %1;" : "=h"(half) : "f"(wide)); return half; }
#else
#define BUILTIN(name) __builtin_##name
/* Free of branches, so that loops over them vectorise, and of subnormal float32s, which are slow. */
INLINE f32 float16_to_float32(u16 half) {
    const u32 magnitude = (half & 0x7fffu) << 13;
    const u32 normal = magnitude + (magnitude >= 0x7c00u << 13 ? 224u << 23 : 112u << 23);
    const u32 subnormal = f32_bits(f32_from_bits(magnitude + (113u << 23)) - 0x1p-14f);
    return f32_from_bits((half & 0x8000u) << 16 | (magnitude < 1u << 23 ? subnormal : normal));
}
INLINE u16 float32_to_float16(f32 wide) {
    const u32 bits = f32_bits(wide), magnitude = bits & 0x7fffffffu;
    const u32 normal = (magnitude - (112u << 23) + 0xfff + (magnitude >> 13 & 1)) >> 13;
    const u32 subnormal = f32_bits(f32_from_bits(magnitude) + 0.5f) - f32_bits(0.5f);
    const u32 finite = magnitude < 113u << 23 ? subnormal : MIN(normal, 0x7c00u);
    return (bits >> 16 & 0x8000) | (magnitude > 0x7f800000u ? 0x7e00 : finite);
}
#endif

#if !CUDA
#define STRIP REGISTER
#ifdef __clang__
#define SHUFFLE(Row, a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define SHUFFLE(Row, a, b, ...) __builtin_shuffle(a, b, (Row){__VA_ARGS__})
#endif
#if __x86_64__ && !__clang__ && __GLIBC__ * 100 + __GLIBC_MINOR__ >= 235
#define VECTOR_MATHS __attribute__((simd("notinbranch"))) /* glibc's libmvec */
#else
#define VECTOR_MATHS
#endif
#if __AVX512F__
#define FLOATS 16 /* in a vector register */
#else
#define FLOATS 8
#endif
/* Compilers do not vectorise to the instructions that convert float16, so strips are converted apart. */
#if __F16C__
/* The builtins for these differ between compilers and their versions. */
#define CONVERTED(Type, instruction, value) ({ Type result; __asm__(instruction " %1, %0" : "=x"(result) : "x"(value)); result; })
typedef f32 Floats __attribute__((vector_size(4 * FLOATS), aligned(4))), Few __attribute__((vector_size(16)));
typedef u16 Halves __attribute__((vector_size(2 * FLOATS), aligned(2))), FewHalves __attribute__((vector_size(16)));
INLINE void widen_strip(f32 *to, const u16 *from, i32 count) {
    for (; count >= FLOATS; count -= FLOATS, to += FLOATS, from += FLOATS) *(Floats *)to = CONVERTED(Floats, "vcvtph2ps", *(Halves *)from);
    for (; count & (FLOATS - 1); count--) *to++ = CONVERTED(Few, "vcvtph2ps", (FewHalves){*from++})[0];
}
INLINE void narrow_strip(u16 *to, const f32 *from, i32 count) {
    for (; count >= FLOATS; count -= FLOATS, to += FLOATS, from += FLOATS) *(Halves *)to = CONVERTED(Halves, "vcvtps2ph $0,", *(Floats *)from);
    for (; count & (FLOATS - 1); count--) *to++ = CONVERTED(FewHalves, "vcvtps2ph $0,", (Few){*from++})[0];
}
#else
INLINE void widen_strip(f32 *to, const u16 *from, i32 count) { while (count--) *to++ = float16_to_float32(*from++); }
INLINE void narrow_strip(u16 *to, const f32 *from, i32 count) { while (count--) *to++ = float32_to_float16(*from++); }
#endif
#endif

/* Sweeps alone. */
#if CUDA
#define STRIP
/* Divide, and give the remainder. `inverse` is (2**63 - 1) / count, so the guess is at most one short. */
INLINE u64 peel(u64 &number, u64 count, u64 inverse) {
    const u64 guess = __umul64hi(2 * number, inverse), left = number - guess * count;
    number = guess + (left >= count);
    return left >= count ? left - count : left;
}
/* Combine a value over a team, which is a power of two of neighbouring threads. All of them get the result. */
template <class T, class Combine> INLINE T fold_team(T value, u32 team, Combine combine) {
    __shared__ T of_warp[32];
    for (u32 gap = 1; gap < MIN(team, 32); gap *= 2) value = combine(value, (T)__shfl_xor_sync(~0u, +value, gap));
    if (team <= 32) return value;
    BARRIER();
    if (THREAD % 32 == 0) of_warp[THREAD / 32] = value;
    BARRIER();
    value = of_warp[(THREAD & -team) / 32 + (THREAD & (team / 32 - 1))];
    for (u32 gap = 1; gap < team / 32; gap *= 2) value = combine(value, (T)__shfl_xor_sync(~0u, +value, gap));
    return value;
}
/* In a team of a warp or less, combine `total` and the earlier threads' values into `before`, and all into `total`. */
template <class T, class Combine> INLINE void scan_team(T value, T &before, T &total, u32 team, Combine combine) {
    for (u32 gap = 1; gap < team; gap *= 2) {
        const T other = __shfl_xor_sync(~0u, +value, gap);
        if (THREAD & gap) before = combine(other, before);
        value = combine(value, other);
    }
    before = combine(total, before), total = combine(total, value);
}
#endif

/* The program. */

/* Kernels alone. */
typedef struct { u8 *pool; i64 *control, *lock; i32 slots, stuck; } Launch;
typedef struct {
    i32 slot, subcore;
    u8 *slab;
    i64 *control, *records, *state;
    bool blocked, signalled;
    bool (*interrupted)(void); /* on the host's main thread: runs Python's signal handlers */
    i64 last_tick;
} Core;

OUTLINE void report(i64 *control, i64 *record, bool fatal, i64 rank, i64 a, i64 b, i64 c, i64 d, i64 e, i64 f, i64 g) {
    if (THREAD != 0 || record[0]) return;
    record[0] = rank + 1, record[1] = a, record[2] = b, record[3] = c;
    record[4] = d, record[5] = e, record[6] = f, record[7] = g;
    POKE(control + REPORTED, 1);
    if (fatal) RAISE(control + HALT, ABORT - 1 - rank);
}

INLINE bool halted(Core *core, i64 rank) {
#if !CUDA
    struct timespec now;
    if (core->interrupted && !clock_gettime(CLOCK_MONOTONIC, &now)) {
        const i64 tick = now.tv_sec * 20 + now.tv_nsec / 50000000; /* taking the GIL can be slow */
        if (tick != core->last_tick && core->interrupted()) POKE(core->control + HALT, ABORT);
        core->last_tick = tick;
    }
#endif
    return AGREED((i64)PEEK(core->control + HALT)) >= ABORT - rank;
}

/* The holder is always running, and runs one statement, so no launch needs all its blocks to be resident. */
INLINE void lock(i64 *word) {
    if (THREAD == 0) while (IS_TAKEN(word)) {}
    BARRIER();
}
INLINE void unlock(i64 *word) {
    BARRIER();
    if (THREAD == 0) POKE(word, 0);
}

#if WAITS
INLINE void publish(Core *core, i64 *counter, i64 value) {
    BARRIER();
    if (THREAD == 0) POKE(counter, value), POKE(core->control + SIGNALLED, 1);
    core->signalled = true;
}
INLINE i64 observe(i64 *counter) { return AGREED((i64)PEEK(counter)); }
/* 0 for a core that is yet to start, -1 for one that has ended, else the wait that it stopped at. */
INLINE i64 resume(Core *core) {
    const i64 waiting = AGREED(core->state[0]);
    if (THREAD == 0) core->state[0] = -1;
    return waiting;
}
INLINE void suspend(Core *core, i64 waiting) {
    if (THREAD == 0) core->state[0] = waiting;
    core->blocked = true;
}
#endif

/* The program. */

/* Run a slot's cores in turn, for as long as one of them may have unblocked another. */
INLINE void run_slot(const Arguments *in, Core *core, i32 slot, i32 slab) {
    core->slot = slot, core->slab = in->launch.pool + slab * SLAB_BYTES, core->control = in->launch.control;
    do {
        core->blocked = core->signalled = false;
        for (core->subcore = 0; core->subcore < SUBCORES; core->subcore++) {
            core->records = core->control + HEADER_WORDS + ((i64)slot * SUBCORES + core->subcore) * CORE_WORDS;
            core->state = core->records + STATE_WORD;
            run_core(in, core);
            if (SUBCORES > 1 || WAITS) BARRIER();
        }
    } while (core->blocked && core->signalled);
    if (core->blocked && THREAD == 0) POKE(core->control + BLOCKED, 1);
}

#if CUDA
/* Unless it is told that one block to a multiprocessor will do, ptxas may spill to make room for two. */
KERNEL_OF(THREADS, 1) {
    Core core = {};
    run_slot(&in, &core, blockIdx.x, blockIdx.x);
}
#else
void ENTRY(const void *arguments, i32 *next_slot, i32 worker, bool (*interrupted)(void)) {
    Arguments in;
    __builtin_memcpy(&in, arguments, sizeof in);
    Core core = {.interrupted = interrupted};
    for (i32 slot; (slot = __atomic_fetch_add(next_slot, 1, __ATOMIC_RELAXED)) < in.launch.slots;)
        run_slot(&in, &core, slot, WAITS ? slot : worker);
}
#endif
