#include "api/fixture.h"

#include <numeric>

// What kernels compute, whichever back end compiled them.

namespace headrace::test {
namespace {

using Sizes = std::vector<size_t>;

class Running : public OnDevice {
protected:
  void run(cl_kernel kernel, const Sizes& global, const Sizes& local = {},
           const Sizes& offset = {}) {
    ok(clEnqueueNDRangeKernel(queue, kernel, global.size(), offset.data(), global.data(),
                              local.data(), 0, nullptr, nullptr));
  }

  /// What a kernel of one buffer leaves there, starting from zeros.
  Ints result_of(const std::string& source, size_t count, const Sizes& global,
                 const Sizes& local = {}, const Sizes& offset = {}) {
    cl_kernel kernel = make_kernel(source);
    cl_mem buffer = make_buffer(Ints(count));
    set_arguments(kernel, buffer);
    run(kernel, global, local, offset);
    return read(buffer);
  }
};

FOR_EACH_DEVICE(Language, Running);

TEST_P(Language, EveryQueryAnswersInThreeDimensions) {
  const char* source = R"(kernel void k(global int* p) {
    for (int d = 0; d < 4; d++) {
      global int* q = p + 7 * d;
      atomic_max(q, get_global_id(d)), atomic_max(q + 1, get_local_id(d));
      atomic_max(q + 2, get_group_id(d));
      q[3] = get_global_size(d), q[4] = get_local_size(d);
      q[5] = get_num_groups(d), q[6] = get_global_offset(d) + 100 * get_work_dim();
    } })";
  EXPECT_THAT(result_of(source, 28, {8, 6, 10}, {4, 2, 2}, {1, 20, 30}),
              ElementsAre(8, 3, 1, 8, 4, 2, 301, 25, 1, 2, 6, 2, 3, 320, 39, 1, 4, 10, 2, 5, 330, 0,
                          0, 0, 1, 1, 1, 300));
}

TEST_P(Language, EachWorkItemOfAnOddRangeRunsOnce) {
  for (const std::string id :
       {"get_global_id(0)", "get_local_id(0) + 0 * get_group_id(0) + "
                            "get_local_size(0) * (get_group_id(0) % 4099)"}) {
    const std::string source = "kernel void k(global int* p) { atomic_inc(p + " + id +
                               " + 1009 * (get_global_id(1) + 7 * get_global_id(2))); }";
    Ints expected(1009 * 7 * 3, 1);
    expected.resize(expected.size() * 2);
    EXPECT_TRUE(result_of(source, expected.size(), {1009, 7, 3}) == expected) << id;
  }
}

TEST_P(Language, ARangeMayHaveMoreGroupsThanAGpusGrid) {
  const char* source = R"(kernel void k(global int* p) {
    p[get_group_id(1) + get_group_id(2)] += get_global_id(1) + get_global_id(2) + 1; })";
  Ints expected(140'000);
  std::iota(expected.begin(), expected.end(), 1);
  EXPECT_TRUE(result_of(source, 140'000, {1, 140'000, 1}, {1, 1, 1}) == expected);
  EXPECT_TRUE(result_of(source, 140'000, {1, 1, 140'000}, {1, 1, 1}) == expected);
}

TEST_P(Language, AnIdMayNeedMoreThan32Bits) {
  const char* source = R"(kernel void k(global int* p) {
    p[get_global_id(0) - get_global_offset(0)] = get_global_id(0) >> 32; })";
  EXPECT_THAT(result_of(source, 4, {3}, {}, {(size_t{5} << 32) - 1}), ElementsAre(4, 5, 5, 0));
}

TEST_P(Language, ValuesOfEverySizeArrive) {
  cl_kernel kernel = make_kernel(R"(
    typedef struct { char tag; double weight; int steps[3]; } Record;
    kernel void k(global int* p, char a, ushort b, char3 c, long d, float3 e, double f, Record g,
                  long16 h) {
      g.steps[p[0]] += 1;
      vstore8((int8)(a, b, c.z, d >> 32, e.z, f, g.tag + g.weight + g.steps[2], h.sf), 0, p);
    })");
  const struct {
    cl_char tag;
    cl_double weight;
    cl_int steps[3];
  } record{1, 20, {0, 0, 300}};
  cl_long16 wide{};
  wide.s[15] = 8;
  cl_mem out = make_buffer(Ints(8, 2));
  set_arguments(kernel, out, cl_char{-1}, cl_ushort{65535}, cl_char3{{1, 2, 3}}, cl_long{4} << 32,
                cl_float3{{3, 4, 5}}, 6.0, record, wide);
  run(kernel, {1});
  EXPECT_THAT(read(out), ElementsAre(-1, 65535, 3, 4, 5, 6, 322, 8));
}

TEST_P(Language, ConstantBuffersAndTablesMix) {
  cl_kernel kernel = make_kernel(R"(
    typedef struct { int first[40]; } Row;
    constant int odd[] = {1, 3, 5, 7}, even[] = {2, 4, 6, 8};
    constant int* constant tables[] = {odd, even + 1};
    kernel void k(global int* p, constant Row* given) {
      int i = get_global_id(0), own[] = {100, 200, 300};
      Row row = *given;
      constant int* table = i == 2 ? given->first : tables[i];
      p[i] = table[i] + own[i] + row.first[i];
    })");
  cl_mem out = make_buffer(Ints(3));
  set_arguments(kernel, out, make_buffer(Ints(40, 10)));
  run(kernel, {3});
  EXPECT_THAT(read(out), ElementsAre(111, 216, 320));
}

TEST_P(Language, LocalVariablesAndArgumentsAreApart) {
  cl_kernel kernel = make_kernel(R"(
    kernel void k(global int* p, local char* odd, local int4* wide) {
      local char flag;
      local int large[13000];
      int i = get_local_id(0);
      flag = 1, odd[i] = i, wide[i] = 10 * i, large[12999 - i] = 100 * i;
      barrier(CLK_LOCAL_MEM_FENCE);
      p[get_global_id(0)] = 1000 * flag + odd[2 - i] + wide[2 - i].w + large[12997 + i];
    })");
  cl_mem out = make_buffer(Ints(6));
  set_arguments(kernel, out);
  ok(clSetKernelArg(kernel, 1, 3, nullptr));
  ok(clSetKernelArg(kernel, 2, 48, nullptr));
  run(kernel, {6}, {3});
  EXPECT_THAT(read(out), ElementsAre(1222, 1111, 1000, 1222, 1111, 1000));
}

TEST_P(Language, AtomicsLoseNoUpdate) {
  const char* source = R"(kernel void k(global int* p) {
    local int count;
    count = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_inc(&count);
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_add(p, count);
    for (int seen = 0, old; (old = atomic_cmpxchg(p + 1, seen, seen + 2)) != seen;) seen = old;
    mem_fence(CLK_GLOBAL_MEM_FENCE);
    atom_add((global long*)(p + 2), 1L << 32);
  })";
  EXPECT_THAT(result_of(source, 4, {1024}, {64}), ElementsAre(1024 * 64, 2048, 0, 1024));
}

TEST_P(Language, OneBufferMayBeTwoArguments) {
  cl_kernel kernel = make_kernel(R"(kernel void k(global int* to, global const int* from) {
    to[0] = from[0] + 1, to[1] = from[0] + 1; })");
  cl_mem first = make_buffer({1, 0});
  set_arguments(kernel, first, make_buffer({5}));
  run(kernel, {1});
  set_arguments(kernel, first, first);
  run(kernel, {1});
  EXPECT_THAT(read(first), ElementsAre(7, 8));
}

TEST_P(Language, ALargePrivateArrayIsEachWorkItemsOwn) {
  const char* source = R"(kernel void k(global int* p) {
    int i = get_global_id(0), own[2000];
    for (int j = 0; j < 2000; j++) own[j] = i * j;
    p[i] = own[1999 - p[i]];
  })";
  EXPECT_THAT(result_of(source, 3, {3}), ElementsAre(0, 1999, 3998));
}

TEST_P(Language, PrintfTakesStringsVectorsAndDoubles) {
  const char* source = R"(kernel void k(global int* p) {
    int i = get_global_id(0);
    p[i] = printf("%s %v2hld %.1f\n", i ? "b" : "a", (int2)(i, 7), i + 0.5);
  })";
  testing::internal::CaptureStdout();
  const Ints returned = result_of(source, 2, {2});
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "a 0,7 0.5\nb 1,7 1.5\n");
  EXPECT_THAT(returned, ElementsAre(0, 0));
}

TEST_P(Language, AKernelGivesTheSameBitsHoweverLongItHasRun) {
  cl_kernel kernel = make_kernel(R"(kernel void k(global float* p, int n, int terms) {
    float sum = 0;
    for (int j = 1; j <= terms; j++) sum += rsqrt((float)(j * n)) * exp(1.0f / j);
    p[get_global_id(0)] = get_global_id(0) / (float)n + sum / sqrt((float)n);
  })");
  constexpr size_t items = 1 << 16;
  cl_mem out = make_buffer(Ints(items));
  set_arguments(kernel, out, 1237, 9);
  run(kernel, {items});
  const Ints first = read(out);
  // On a GPU, that is enough for a specialised version to be earned, compiled and used.
  const int launches = device_names[GetParam()] == "gpu" ? 100'000 : 100;
  for (int i = 0; i < launches; ++i)
    run(kernel, {items});
  EXPECT_TRUE(read(out) == first);
}

} // namespace
} // namespace headrace::test
