// Divergence, barriers, atomics, and the operations that must not trap.

#include "cpu/cpu_case.h"

#include <climits>

namespace headrace::test {
namespace {

const Range groups_of_40{.global = {200, 1, 1}, .local = Size3{40, 1, 1}};

TEST(Control, WorkItemsLeaveALoopWhenTheyLike) {
  const CpuCase test{kernel_with(R"(
    int steps = 0;
    for (int v = i + 1; v != 1; steps++) {
      if (v % 7 == 0) { v /= 7; continue; }
      if (steps == 30) return;
      v = v % 2 ? 3 * v + 1 : v / 2;
    }
    out[i] = steps;)")};
  test.expect(tabulate(200, [](int i) {
    int steps = 0;
    for (int v = i + 1; v != 1; ++steps) {
      if (v % 7 != 0 && steps == 30)
        return 0;
      const int next = v % 2 != 0 ? 3 * v + 1 : v / 2;
      v = v % 7 == 0 ? v / 7 : next;
    }
    return steps;
  }));
}

TEST(Control, AJumpIntoALoopIsVectorised) {
  const CpuCase test{kernel_with(R"(
    int v = 0, j = 0;
    if (i % 3) goto middle;
    for (; j < in[i]; j++) { v += 2; middle: v += 1; }
    out[i] = v;)")};
  test.expect(tabulate(
      200, [&](int i) { return i % 3 != 0 ? 3 * std::max(test.in[i], 1) - 2 : 3 * test.in[i]; }));
  EXPECT_GT(test.generate(false).code.value().width(), 1);
}

TEST(Control, ABarrierDoesNotWaitForWorkItemsThatReturned) {
  const CpuCase test{.source = kernel_with(R"(
                       local int t[40];
                       int lane = get_local_id(0);
                       if (lane >= n) return;
                       t[lane] = in[i];
                       barrier(CLK_LOCAL_MEM_FENCE);
                       out[i] = t[n - 1 - lane];)"),
                     .range = groups_of_40,
                     .n = 21};
  test.expect(
      tabulate(200, [&](int i) { return i % 40 < 21 ? test.in[i / 40 * 40 + 20 - i % 40] : 0; }));
}

TEST(Control, ABarrierInALoopThatWorkItemsLeaveAtDifferentTimes) {
  const CpuCase test{.source = kernel_with(R"(
                       local int turn;
                       int lane = get_local_id(0), sum = 0;
                       for (int j = 0; j <= lane; j++) {
                         if (lane == j) turn = in[i];
                         barrier(CLK_LOCAL_MEM_FENCE);
                         sum += turn;
                         barrier(CLK_LOCAL_MEM_FENCE);
                       }
                       out[i] = sum;)"),
                     .range = groups_of_40};
  int sum = 0;
  test.expect(tabulate(200, [&](int i) { return sum = (i % 40 == 0 ? 0 : sum) + test.in[i]; }));
}

TEST(Control, ABarrierThatOnlySomeRowsReach) {
  const CpuCase test{.source = kernel_with(R"(
                       local int t[4][8];
                       int y = get_local_id(1);
                       if (y % 2) {
                         t[y][i] = in[8 * y + i];
                         barrier(CLK_LOCAL_MEM_FENCE);
                         out[8 * y + i] = t[y ^ 2][7 - i];
                       })"),
                     .range = {.dimensions = 2, .global = {8, 4, 1}, .local = Size3{8, 4, 1}}};
  test.expect(tabulate(32, [&](int i) { return i / 8 % 2 != 0 ? test.in[i ^ 23] : 0; }));
}

TEST(Control, ABarrierOrdersStoresWhenTheGroupIsOneTile) {
  const CpuCase test{.source = kernel_with(R"(
                       local int t[17];
                       int j = in[i];
                       t[j] = 1;
                       barrier(CLK_LOCAL_MEM_FENCE);
                       t[j + 1] = 2;
                       barrier(CLK_LOCAL_MEM_FENCE);
                       out[i] = t[i];)"),
                     .range = {.global = {16, 1, 1}, .local = Size3{16, 1, 1}},
                     .in = tabulate(16, [](int i) { return i; })};
  test.expect(tabulate(16, [](int i) { return i == 0 ? 1 : 2; }));
}

TEST(Control, AFloatThatIsOutOfRangeStillConvertsToAValueOfItsType) {
  const CpuCase test{kernel_with("out[i] = convert_uchar(i * 3.0f) + (short)(i * -1000.0f);")};
  test.expect(tabulate(200, [](int i) { return i * 3 % 256 + static_cast<short>(i * -1000); }));
}

TEST(Control, DivisionNeverTraps) {
  const CpuCase test{.source = kernel_with("out[i] = INT_MIN / in[i] + INT_MIN % in[i] + i / n +"
                                           "(uint)i % (uint)in[i] + (long)i / in[i];"),
                     .range = {.global = {40, 1, 1}},
                     .in = tabulate(40, [](int i) { return i % 2 - 1; }),
                     .n = 0};
  test.expect(tabulate(40, [](int i) { return i % 2 == 0 ? INT_MIN : 0; }));
}

TEST(Control, WideDivisionThatAllRowsShare) {
  const CpuCase test{.source =
                         kernel_with("out[get_global_id(1) * 20 + i] = (1L << 33) / (in[i] + 9L);"),
                     .range = {.dimensions = 2, .global = {20, 202, 1}}};
  test.expect(tabulate(4040, [&](int i) { return (1LL << 33) / (test.in[i % 20] + 9); }));
}

TEST(Control, DivisionOf128BitsCallsTheLibrary) {
  const CpuCase test{kernel_with("long long x = in[i] + 1; out[i] = (x << 100) / (x << 90) + x;")};
  test.expect(tabulate(200, [&](int i) { return 1025 + test.in[i]; }));
}

TEST(Control, UpdatesOfOneAddressGiveEachWorkItemItsOwnResult) {
  const CpuCase test{kernel_with(R"(
    if (in[i] % 2) out[2 + atomic_add(out, 2) / 2] += 1;
    atomic_max(out + 1, in[i] - i);)")};
  const int odd =
      std::count_if(test.in.begin(), test.in.begin() + 200, [](int v) { return v % 2; });
  Ints expected = tabulate(200, [&](int i) { return i < odd + 2 ? 1 : 0; });
  expected[0] = 2 * odd;
  expected[1] = std::ranges::max(tabulate(200, [&](int i) { return test.in[i] - i; }));
  test.expect(expected);
}

TEST(Control, ALoopThatRetriesAnExchangeIsVectorised) {
  const CpuCase test{kernel_with(R"(
    int old;
    do old = *(volatile global int*)out; while (atomic_cmpxchg(out, old, old + i) != old);)")};
  test.expect({199 * 200 / 2});
  EXPECT_EQ(test.generate(false).log, "");
}

TEST(Control, ALockMakesAKernelScalarAndTheLogSaysSo) {
  const CpuCase test{kernel_with("while (atomic_cmpxchg(out, 0, 1) != 0) {}\n"
                                 "atomic_add(out + 1, i); atomic_xchg(out, 0);")};
  test.expect({0, 199 * 200 / 2});
  EXPECT_EQ(test.generate(false).log, "k.cl:2:8: note: kernel 'k' is not vectorised: a work-item "
                                      "may wait here for another\n");
}

TEST(Control, AHugePrivateArrayFits) {
  const CpuCase test{.source = kernel_with(R"(
                       int t[4 << 20];
                       for (int j = 0; j < n; j++) t[j << 14] = i + j;
                       out[i] = t[in[i] << 14];)"),
                     .range = {.global = {8, 1, 1}}};
  test.expect(tabulate(8, [&](int i) { return i + test.in[i]; }));
  EXPECT_EQ(test.generate(false).log, "note: kernel 'k' is not vectorised: each work-item has more "
                                      "than 1 MiB of private memory\n");
}

TEST(Control, EachWorkItemChangesItsOwnCopyOfAStruct) {
  const CpuCase test{R"(
    typedef struct { uchar bytes[4]; } Four;
    kernel void k(global const int* in, global int* out, Four four) {
      int i = get_global_id(0);
      four.bytes[in[i] % 4] += 1;
      out[i] = four.bytes[0];
    })"};
  test.expect(tabulate(200, [&](int i) { return test.in[i] % 4 == 0 ? 201 : 200; }));
}

TEST(Control, RoundingWorksWhereItIsACallToTheLibrary) {
  const CpuCase test{kernel_with("out[i] = floor(i / 8.0f) + rint(i / 4.0) + fma(i, 2.0f, 1.0f);")};
  test.expect(tabulate(200, [](int i) { return i / 8 + (i + 1 + i / 4 % 2) / 4 + 2 * i + 1; }));
}

} // namespace
} // namespace headrace::test
