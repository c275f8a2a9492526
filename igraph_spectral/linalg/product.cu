// out <- alpha (matrix - shift) block + beta out, on an NVIDIA GPU. See cuda_product.py, which
// defines `real` and SEGMENT.
//
// A thread owns 16 bytes of one row, so neighbouring threads read whole rows of the block at once.
// Every sum has a fixed order, and no atomics, so that one seed gives one result.

constexpr int LANES = 16 / sizeof(real);
constexpr int IN_FLIGHT = 4;  // Reads that a thread starts before it waits for the first.

struct alignas(16) Strip {
    real lane[LANES];
};

__device__ __forceinline__ void add_scaled(Strip& total, real factor, const Strip& term) {
#pragma unroll
    for (int i = 0; i < LANES; ++i) total.lane[i] += factor * term.lane[i];
}

// `column` points at this thread's strip of the block's first row.
__device__ __forceinline__ void add_entries(
    Strip& total, long long entry, long long stop, const int* __restrict__ indices,
    const real* __restrict__ values, const Strip* __restrict__ column, int strips
) {
    for (; entry < stop; entry += IN_FLIGHT) {
        Strip terms[IN_FLIGHT];
        real factors[IN_FLIGHT];
#pragma unroll
        for (int i = 0; i < IN_FLIGHT; ++i) {
            // Past the end, read the last entry again and weigh it by 0: a branch would wait.
            const long long at = min(entry + i, stop - 1);
            terms[i] = column[(long long)indices[at] * strips];
            factors[i] = entry + i < stop ? values[at] : 0;
        }
#pragma unroll
        for (int i = 0; i < IN_FLIGHT; ++i) add_scaled(total, factors[i], terms[i]);
    }
}

// Segment s is the entries from s * SEGMENT to (s + 1) * SEGMENT. Those that lie inside one row are
// summed first, each by threads of its own, or the whole GPU would wait for the row of a hub.
extern "C" __global__ void sum_segments(
    const long long* __restrict__ segments, long long count, const int* __restrict__ indices,
    const real* __restrict__ values, const Strip* __restrict__ block, Strip* __restrict__ sums,
    int strips
) {
    const long long thread = (long long)blockIdx.x * blockDim.x + threadIdx.x;
    if (thread >= count * strips) return;
    const long long segment = segments[thread / strips];
    const int strip = thread % strips;
    Strip total = {};
    add_entries(
        total, segment * SEGMENT, (segment + 1) * SEGMENT, indices, values, block + strip, strips
    );
    sums[segment * strips + strip] = total;
}

extern "C" __global__ void multiply(
    const long long* __restrict__ indptr, long long n, const int* __restrict__ indices,
    const real* __restrict__ values, const real* __restrict__ diagonal,
    const Strip* __restrict__ block, const Strip* __restrict__ sums, Strip* __restrict__ out,
    int strips, real alpha, real shift, real beta
) {
    const long long thread = (long long)blockIdx.x * blockDim.x + threadIdx.x;
    if (thread >= n * strips) return;
    const long long row = thread / strips, stop = indptr[row + 1];
    const int strip = thread - row * strips;
    long long start = indptr[row];
    Strip total = {}, result = {};
    add_scaled(total, diagonal[row] - shift, block[thread]);
    add_scaled(result, beta, out[thread]);

    const long long first = (start + SEGMENT - 1) / SEGMENT, last = stop / SEGMENT;
    if (first < last) {
        add_entries(total, start, first * SEGMENT, indices, values, block + strip, strips);
#pragma unroll 4
        for (long long segment = first; segment < last; ++segment)
            add_scaled(total, 1, sums[segment * strips + strip]);
        start = last * SEGMENT;
    }
    add_entries(total, start, stop, indices, values, block + strip, strips);
    add_scaled(result, alpha, total);
    out[thread] = result;
}
