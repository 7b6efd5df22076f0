// Each way of reaching memory is right, stays inside its buffer, and is a gather only if it must
// be.

#include "cpu/cpu_case.h"

namespace headrace::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

void expect_regular(const CpuCase& test, const Ints& expected, bool tuned = false) {
  test.expect(expected);
  EXPECT_THAT(test.remarks(tuned), IsEmpty());
}

TEST(Access, AnIndexThatWrapsInALaneThatDoesNotRunIsConsecutive) {
  const CpuCase test{kernel_with("uint u = i; if (u > 0) out[u] = in[u - 1];")};
  expect_regular(test, tabulate(200, [&](int i) { return i > 0 ? test.in[i - 1] : 0; }));
}

TEST(Access, APartialTileStopsAtTheEndOfItsBuffers) {
  const CpuCase test{.source = kernel_with("if (i < n) out[i] = in[i + 803];"), .n = 197};
  expect_regular(test, tabulate(197, [&](int i) { return test.in[i + 803]; }));
}

TEST(Access, Reversed) {
  const CpuCase test{kernel_with("out[n - 1 - i] = in[i] - in[999 - i];")};
  expect_regular(test, tabulate(200, [&](int i) { return test.in[199 - i] - test.in[800 + i]; }));
}

TEST(Access, ClampedEdgesAreCheckedAtRunTime) {
  const CpuCase test{kernel_with("out[i] = in[max(i - 2, 0)] + in[800 + min(i + 3, n - 1)];")};
  expect_regular(test, tabulate(200, [&](int i) {
                   return test.in[std::max(i - 2, 0)] + test.in[800 + std::min(i + 3, 199)];
                 }));
}

TEST(Access, RowsAndColumnsOfALinearId) {
  const CpuCase test{.source = kernel_with("out[i] = in[i / n * 90 + i % n] + in[i / n];"),
                     .n = 41};
  expect_regular(
      test, tabulate(200, [&](int i) { return test.in[i / 41 * 90 + i % 41] + test.in[i / 41]; }));
}

TEST(Access, AStridedLoadDoesNotReadPastItsLastElement) {
  const CpuCase test{.source = kernel_with("out[i] = in[3 * i + 426];"),
                     .range = {.global = {192, 1, 1}}};
  expect_regular(test, tabulate(192, [&](int i) { return test.in[3 * i + 426]; }));
}

TEST(Access, AStridedStoreLeavesTheGaps) {
  const CpuCase test{kernel_with("out[3 * i] = i, out[3 * i + 2] = -i;")};
  expect_regular(test, tabulate(600, [](int i) { return i / 3 * (1 - i % 3); }));
}

TEST(Access, AStridedStoreOfBytesLeavesTheirNeighbours) {
  const CpuCase test{kernel_with("((global uchar*)out)[4 * i] = in[i] + 0x12345600;")};
  test.expect(Ints(test.in.begin(), test.in.begin() + 200));
}

TEST(Access, VectorTypesAreShuffled) {
  const CpuCase test{kernel_with("vstore4(vload4(i, in).wzyx, i, out);")};
  expect_regular(test, tabulate(800, [&](int i) { return test.in[i ^ 3]; }));
}

TEST(Access, PartnersByExclusiveOrAreOneVector) {
  for (const int distance : {5, 48}) {
    const CpuCase test{.source = kernel_with(R"(
                         local int t[64];
                         int lane = get_local_id(0);
                         t[lane] = 0;
                         barrier(CLK_LOCAL_MEM_FENCE);
                         if (in[i] > 20) t[lane ^ n] = in[i];
                         barrier(CLK_LOCAL_MEM_FENCE);
                         out[i] = t[lane] - t[lane ^ (n + 1)];)"),
                       .range = {.global = {192, 1, 1}, .local = Size3{64, 1, 1}},
                       .n = distance};
    const auto t = [&](int i) { return test.in[i ^ distance] > 20 ? test.in[i ^ distance] : 0; };
    expect_regular(test, tabulate(192, [&](int i) { return t(i) - t(i ^ (distance + 1)); }));
  }
}

TEST(Access, APrivateArrayIsInterleaved) {
  const CpuCase test{.source = kernel_with(R"(
                       int t[100];
                       for (int j = 0; j < n; j++) t[j] = in[i + j];
                       out[i] = t[in[0] + 7];)"),
                     .n = 100};
  expect_regular(test, tabulate(200, [&](int i) { return test.in[i + 7]; }));
}

TEST(Access, RowsThatLanesWalkAlongAreTransposed) {
  const CpuCase test{.source = kernel_with(R"(
                       uint hash = 0;
                       for (int j = 0; j < n; j++) hash = hash * 3 ^ in[i * n + j];
                       out[i] = hash;)"),
                     .range = {.global = {25, 1, 1}},
                     .n = 40};
  EXPECT_THAT(test.remarks(false), ElementsAre("4: gather"));
  const auto hash = [&](int i) {
    unsigned value = 0;
    for (int j = 0; j < 40; ++j)
      value = value * 3 ^ test.in[i * 40 + j];
    return static_cast<int>(value);
  };
  expect_regular(test, tabulate(25, hash), /*tuned=*/true);
}

TEST(Access, ALoopOfGathersRunsLaneByLane) {
  const CpuCase test{kernel_with(R"(int sum = 0;
                                    for (int j = in[i]; j < 100; j++) sum += in[in[j]] * in[j + 1];
                                    out[i] = sum;)")};
  test.expect(tabulate(200, [&](int i) {
    int sum = 0;
    for (int j = test.in[i]; j < 100; ++j)
      sum += test.in[test.in[j]] * test.in[j + 1];
    return sum;
  }));
  EXPECT_THAT(test.remarks(true), ElementsAre("3: each"));
}

TEST(Access, GathersAndScattersNameTheirLines) {
  const CpuCase test{.source =
                         kernel_with("int x = ((global const uchar*)in)[3999 - 4 * in[i] - 3];\n"
                                     "out[in[i]] = x;"),
                     .range = {.global = {101, 1, 1}}};
  test.expect(tabulate(101, [&](int i) { return test.in[999 - i]; }));
  EXPECT_THAT(test.remarks(false), ElementsAre("2: gather", "3: scatter"));
}

TEST(Access, AnIndexWhoseTermsAreHugeAndCancel) {
  for (const int base : {1700000000, -1700000000, 600000000}) {
    const CpuCase test{.source =
                           kernel_with("out[in[i] - n] = i; out[(long)in[i] - n + 200] = -i;"),
                       .in = tabulate(200, [&](int i) { return base + 199 - i; }),
                       .n = base};
    test.expect(tabulate(400, [](int i) { return i < 200 ? 199 - i : i - 399; }));
  }
}

TEST(Access, IdsBeyond32Bits) {
  const CpuCase test{.source =
                         kernel_with("size_t id = get_global_id(0), j = id - get_global_offset(0);"
                                     "out[j] = in[j] + (id >> 32);"),
                     .range = {.offset = {(1ULL << 32) - 77, 0, 0}, .global = {200, 1, 1}}};
  test.expect(tabulate(200, [&](int i) { return test.in[i] + (i >= 77 ? 1 : 0); }));
}

TEST(Access, ATableOfPointersIsRelocated) {
  const CpuCase test{"constant int a[] = {1, 2}, b[] = {3, 4};"
                     "constant int* constant both[] = {a, b};" +
                     kernel_with("out[i] = both[in[i] % 2][i % 2];")};
  test.expect(tabulate(200, [&](int i) { return 1 + test.in[i] % 2 * 2 + i % 2; }));
}

TEST(Access, NarrowDataFillsTwiceTheLanes) {
  const CpuCase test{.source = kernel_with(R"(
                       global const uchar* p = (global const uchar*)in + i;
                       int slope = p[0] + 2 * p[1] - 3 * p[4];
                       ((global uchar*)out)[i] = min(abs(slope) + (slope >> 9 & 1), 200u);)"),
                     .range = {.global = {2048, 1, 1}},
                     .in = tabulate(1000, [](int i) { return i * 0x1f3d5b; })};
  const auto* bytes = reinterpret_cast<const unsigned char*>(test.in.data());
  Ints expected(512);
  for (int i = 0; i < 2048; ++i) {
    const int slope = bytes[i] + 2 * bytes[i + 1] - 3 * bytes[i + 4];
    reinterpret_cast<unsigned char*>(expected.data())[i] =
        std::min(std::abs(slope) + (slope >> 9 & 1), 200);
  }
  test.expect(expected);
#ifdef __x86_64__
  EXPECT_THAT(test.generate(true, {.wants_assembly = true}).assembly,
              testing::ContainsRegex("vpaddw.%zmm"));
#endif
}

} // namespace
} // namespace headrace::test
