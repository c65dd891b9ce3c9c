// One launch of a kernel, with a host thread for each CUDA thread, under ThreadSanitizer.
// Arguments: library, memory file, its address, its size, blocks, threads. The kernel's struct is on stdin.
#include <dlfcn.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "cuda_shim.h"

__thread Index threadIdx, blockIdx;
Index gridDim;
static __thread unsigned meetings;
static unsigned blocks, threads;
// Barriers come in pairs that take turns. With one, a thread that leaves late would seem to be ordered
// after a thread that has already come back to it, and races would go unseen.
static pthread_barrier_t block_barriers[2], warp_barriers[32][2];
static int lines[2], votes[3];
static unsigned long long offers[1024];
static void (*launch)(const void *);
alignas(8) static char arguments[32764];

static void fail(const char *why) {
    fprintf(stderr, "%s\n", why);
    _exit(1);
}

int meet_block(int line, int vote) {
    const unsigned turn = meetings++;
    if (threadIdx.x == 0) lines[turn % 2] = line, __atomic_store_n(&votes[(turn + 1) % 3], 0, __ATOMIC_RELAXED);
    if (vote) __atomic_store_n(&votes[turn % 3], 1, __ATOMIC_RELAXED);
    pthread_barrier_wait(&block_barriers[turn % 2]);
    if (lines[turn % 2] != line) fail("the threads of a block are at different barriers");
    return __atomic_load_n(&votes[turn % 3], __ATOMIC_RELAXED);
}

unsigned __match_any_sync(unsigned members, unsigned long long value) {
    const unsigned warp = threadIdx.x / 32;
    if (members != ~0u) fail("only whole warps are modelled");
    offers[threadIdx.x] = value;
    pthread_barrier_wait(&warp_barriers[warp][0]);
    unsigned alike = 0;
    for (unsigned lane = 0; lane < 32; lane++) alike |= unsigned(offers[warp * 32 + lane] == value) << lane;
    pthread_barrier_wait(&warp_barriers[warp][1]);
    return alike;
}

unsigned long long offer_to_warp(unsigned members, unsigned long long value, unsigned from) {
    const unsigned warp = threadIdx.x / 32;
    if (members != ~0u || from / 32 != warp) fail("only whole warps are modelled");
    offers[threadIdx.x] = value;
    pthread_barrier_wait(&warp_barriers[warp][0]);
    value = offers[from];
    pthread_barrier_wait(&warp_barriers[warp][1]);
    return value;
}

static void *run_thread(void *number) {
    threadIdx.x = (unsigned long)number;
    for (unsigned done = 0; done < blocks; done++) {
        blockIdx.x = blocks - 1 - done;  // CUDA promises no order
        launch(arguments);
        meet_block(0, 0);
    }
    return nullptr;
}

int main(int, char **argv) {
    void *address = (void *)atoll(argv[3]);
    if (mmap(address, atoll(argv[4]), PROT_READ | PROT_WRITE, MAP_SHARED, open(argv[2], O_RDWR), 0) != address)
        fail("device memory cannot be mapped");
    void *library = dlopen(argv[1], RTLD_NOW);
    if (!library) fail(dlerror());
    launch = (void (*)(const void *))dlsym(library, "launch");
    if (fread(arguments, 1, sizeof arguments, stdin) != *(unsigned long *)dlsym(library, "argument_bytes"))
        fail("the arguments have the wrong size");
    gridDim.x = blocks = atoi(argv[5]), threads = atoi(argv[6]);
    for (auto &barrier : block_barriers) pthread_barrier_init(&barrier, nullptr, threads);
    for (auto &pair : warp_barriers)
        for (auto &barrier : pair) pthread_barrier_init(&barrier, nullptr, 32);
    pthread_t handles[1024];
    for (unsigned long each = 0; each < threads; each++) pthread_create(&handles[each], nullptr, run_thread, (void *)each);
    for (unsigned each = 0; each < threads; each++) pthread_join(handles[each], nullptr);
}
