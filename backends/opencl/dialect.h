/* The kernel dialect as OpenCL C 1.2. docs/extending.md describes each name. */

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

/* Macros, because some compilers define these types already. */
#define uint8_t uchar
#define int16_t short
#define uint16_t ushort
#define int32_t int
#define uint32_t uint
#define int64_t long
#define uint64_t ulong

/* NVIDIA's compiler passes over a limit on registers where it knows the size. */
#if defined(REGISTERS) && REGISTERS && defined(NVIDIA_ARCHITECTURE) && NVIDIA_ARCHITECTURE
#define KERNEL(group_size) __kernel
#else
#define KERNEL(group_size) __kernel __attribute__((reqd_work_group_size(group_size, 1, 1)))
#endif
/* Before a kernel for which Intel's compiler would choose 32 lanes, and then lack registers. */
#ifdef cl_intel_required_subgroup_size
#define FEW_LANES __attribute__((intel_reqd_sub_group_size(16)))
#else
#define FEW_LANES
#endif
#define FUNCTION static inline __attribute__((always_inline))
#define GLOBAL __global
#define LOCAL __local
#define LOCAL_ARRAY __local
#define RESTRICT restrict
#define UNROLL _Pragma("unroll")
#define NO_UNROLL _Pragma("unroll 1")

#define local_index() ((uint)get_local_id(0))
#define group_index() ((uint)get_group_id(0))
#define group_count() ((uint)get_num_groups(0))
#define global_index() (get_group_id(0) * get_local_size(0) + get_local_id(0))
#define group_barrier() barrier(CLK_LOCAL_MEM_FENCE)
#define atomic_add_u32(address, value) atomic_add(address, value)
#define atomic_or_u32(address, value) atomic_or(address, value)
#define count_ones(value) popcount((uint)(value))
#define leading_zeros(value) clz((uint)(value))
#define leading_zeros_64(value) ((uint)clz((ulong)(value)))
#define sine_of(angle) sin(angle)
#define cosine_of(angle) cos(angle)
#define round_to_int(value) convert_int_rte(value)

/* NVIDIA's compiler spends an instruction on the negation when denormals are flushed. */
FUNCTION float fma_negated(float a, float b, float c) {
#ifdef cl_nv_pragma_unroll
    float result;
    __asm__("{.reg .f32 n; neg.ftz.f32 n, %1; fma.rn.ftz.f32 %0, n, %2, %3;}"
            : "=f"(result)
            : "f"(a), "f"(b), "f"(c));
    return result;
#else
    return fma(-a, b, c);
#endif
}

/* OpenCL leaves the precision of native_ functions to the vendor. NVIDIA's and AMD's cards
 * have single instructions that are right to the last bit or two. */
#ifdef cl_nv_pragma_unroll
FUNCTION float fast_sqrt(float value) {
    float root;
    __asm__("sqrt.approx.ftz.f32 %0, %1;" : "=f"(root) : "f"(value));
    return root;
}

FUNCTION float fast_reciprocal(float value) {
    float reciprocal;
    __asm__("rcp.approx.ftz.f32 %0, %1;" : "=f"(reciprocal) : "f"(value));
    return reciprocal;
}
#elif defined(__AMDGCN__)
#define fast_sqrt(value) native_sqrt(value)
#define fast_reciprocal(value) native_recip(value)
#else
#define fast_sqrt(value) sqrt(value)
#define fast_reciprocal(value) (1.0F / (value))
#endif

/* NVIDIA's compiler drops OpenCL's own. */
FUNCTION void prefetch_line(GLOBAL const float *address) {
#ifdef cl_nv_pragma_unroll
    __asm__ volatile("prefetch.global.L2 [%0];" : : "l"(address));
#else
    prefetch(address, 1);
#endif
}

#define float_of_bits(bits) as_float((uint)(bits))
#define bits_of_float(value) as_uint(value)

FUNCTION uint pick_bytes(uint low, uint high, uint nibbles) {
    uint picked = 0;
#ifdef cl_nv_pragma_unroll
    __asm__("prmt.b32 %0, %1, %2, %3;" : "=r"(picked) : "r"(low), "r"(high), "r"(nibbles));
#else
    UNROLL
    for (uint i = 0; i < 4; i++)
        picked |= ((nibbles >> 4 * i & 4 ? high : low) >> 8 * (nibbles >> 4 * i & 3) & 255)
                  << 8 * i;
#endif
    return picked;
}

FUNCTION int weigh_bytes(uint bytes, int first, int weight, int next_weight, int sum) {
#if defined(NVIDIA_ARCHITECTURE) && NVIDIA_ARCHITECTURE >= 61
    const uint weights = (uint)next_weight << 16 | (ushort)weight;
    if (first == 0)
        __asm__("dp2a.lo.s32.u32 %0, %1, %2, %0;" : "+r"(sum) : "r"(weights), "r"(bytes));
    else
        __asm__("dp2a.hi.s32.u32 %0, %1, %2, %0;" : "+r"(sum) : "r"(weights), "r"(bytes));
    return sum;
#else
    return sum + weight * (int)(bytes >> 8 * first & 255) +
           next_weight * (int)(bytes >> 8 * first >> 8 & 255);
#endif
}

/* The result lies in a register that a warp or a wavefront shares. */
FUNCTION uint same_in_lanes(uint value, uint lanes) {
#if defined(NVIDIA_ARCHITECTURE) && NVIDIA_ARCHITECTURE >= 80
    if (lanes % 32 == 0)
        __asm__ volatile("redux.sync.or.b32 %0, %0, -1;" : "+r"(value));
#elif defined(__AMDGCN__)
    if (lanes % 64 == 0)
        value = __builtin_amdgcn_readfirstlane(value);
#endif
    return value;
}
