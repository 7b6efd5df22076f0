// The little of OpenCL C's library that random kernels use, for stock Clang on the host.
typedef unsigned char uchar;
typedef unsigned short ushort;
typedef unsigned int uint;
typedef unsigned long ulong;
typedef ulong size_t;
typedef uchar uchar4 __attribute__((ext_vector_type(4)));
typedef int int4 __attribute__((ext_vector_type(4)));
typedef uint uint2 __attribute__((ext_vector_type(2)));
typedef uint uint4 __attribute__((ext_vector_type(4)));
typedef float float4 __attribute__((ext_vector_type(4)));

size_t oracle_position(uint dimension);
size_t oracle_offset(uint dimension);
size_t oracle_local_size(uint dimension);
void oracle_barrier(void);

#define get_global_id(d) (oracle_position(d) + oracle_offset(d))
#define get_global_offset(d) oracle_offset(d)
#define get_local_size(d) oracle_local_size(d)
#define get_local_id(d) (oracle_position(d) % oracle_local_size(d))
#define get_group_id(d) (oracle_position(d) / oracle_local_size(d))
#define barrier(fence) oracle_barrier()

#define min(a, b) __builtin_elementwise_min(a, b)
#define max(a, b) __builtin_elementwise_max(a, b)
#define clamp(a, low, high) min(max(a, low), high)
#define fabs(a) __builtin_elementwise_abs(a)
#define floor(a) __builtin_elementwise_floor(a)
#define popcount(a) __builtin_elementwise_popcount(a)
#define rotate(a, b) __builtin_rotateleft32(a, b)
#define mul_hi(a, b) (uint)((ulong)(a) * (b) >> 32)
#define as_uint(a) __builtin_astype(a, uint)
#define as_uint4(a) __builtin_astype(a, uint4)
#define as_uchar4(a) __builtin_astype(a, uchar4)
#define as_ulong(a) __builtin_astype(a, ulong)
#define convert_uint4(a) __builtin_convertvector(a, uint4)
#define convert_float4(a) __builtin_convertvector(a, float4)
#define vload4(i, p) ({ size_t at = 4 * (i); (uint4)((p)[at], (p)[at + 1], (p)[at + 2], (p)[at + 3]); })

#define atomic_add(p, a) __atomic_fetch_add(p, a, __ATOMIC_RELAXED)
#define atomic_xor(p, a) __atomic_fetch_xor(p, a, __ATOMIC_RELAXED)
#define atomic_max(p, a) __atomic_fetch_max(p, a, __ATOMIC_RELAXED)
#define atomic_xchg(p, a) __atomic_exchange_n(p, a, __ATOMIC_RELAXED)
#define atomic_inc(p) atomic_add(p, 1)
