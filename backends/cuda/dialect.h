/* The kernel dialect as CUDA C. docs/extending.md describes each name. */

typedef unsigned char uint8_t;
typedef short int16_t;
typedef unsigned short uint16_t;
typedef int int32_t;
typedef unsigned int uint32_t;
typedef long long int64_t;
typedef unsigned long long uint64_t;

#if REGISTERS
#define KERNEL(group_size)                                                                         \
    extern "C" __global__ __launch_bounds__(group_size, 65536 / REGISTERS / (group_size))
#else
#define KERNEL(group_size) extern "C" __global__ __launch_bounds__(group_size)
#endif
#define FEW_LANES
#define FUNCTION static __device__ __forceinline__
#define GLOBAL
#define LOCAL
#define LOCAL_ARRAY __shared__
#define RESTRICT __restrict__
#define UNROLL _Pragma("unroll")
#define NO_UNROLL _Pragma("unroll 1")

#define local_index() threadIdx.x
#define group_index() blockIdx.x
#define group_count() gridDim.x
#define global_index() ((size_t)blockIdx.x * blockDim.x + threadIdx.x)
#define group_barrier() __syncthreads()
#define atomic_add_u32(address, value) atomicAdd(address, value)
#define atomic_or_u32(address, value) atomicOr(address, value)
#define count_ones(value) ((uint32_t)__popc(value))
#define leading_zeros(value) ((uint32_t)__clz(value))
#define leading_zeros_64(value) ((uint32_t)__clzll(value))
#define fma_negated(a, b, c) fmaf(-(a), b, c)
#define sine_of(angle) sinf(angle)
#define cosine_of(angle) cosf(angle)
#define round_to_int(value) __float2int_rn(value)

FUNCTION float fast_sqrt(float value) {
    float root;
    asm("sqrt.approx.ftz.f32 %0, %1;" : "=f"(root) : "f"(value));
    return root;
}

FUNCTION float fast_reciprocal(float value) {
    float reciprocal;
    asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(reciprocal) : "f"(value));
    return reciprocal;
}

FUNCTION void prefetch_line(const float *address) {
    asm volatile("prefetch.global.L2 [%0];" : : "l"(address));
}

#define pick_bytes(low, high, nibbles) __byte_perm(low, high, nibbles)
#define float_of_bits(bits) __uint_as_float(bits)
#define bits_of_float(value) __float_as_uint(value)

FUNCTION int weigh_bytes(uint32_t bytes, int first, int weight, int next_weight, int sum) {
#if __CUDA_ARCH__ >= 610
    const uint32_t weights = (uint32_t)next_weight << 16 | (uint16_t)weight;
    if (first == 0)
        asm("dp2a.lo.s32.u32 %0, %1, %2, %0;" : "+r"(sum) : "r"(weights), "r"(bytes));
    else
        asm("dp2a.hi.s32.u32 %0, %1, %2, %0;" : "+r"(sum) : "r"(weights), "r"(bytes));
    return sum;
#else
    return sum + weight * (int)(bytes >> 8 * first & 255) +
           next_weight * (int)(bytes >> 8 * first >> 8 & 255);
#endif
}

/* The result of a reduction lies in a register that the warp shares. */
FUNCTION uint32_t same_in_lanes(uint32_t value, uint32_t lanes) {
#if __CUDA_ARCH__ >= 800
    if (lanes % 32 == 0)
        asm volatile("redux.sync.or.b32 %0, %0, -1;" : "+r"(value));
#endif
    return value;
}
