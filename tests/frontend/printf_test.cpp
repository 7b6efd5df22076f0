#include "frontend/primitives.h"
#include "frontend/scalar_kernel.h"
#include "runtime/print_buffer.h"

#include <gmock/gmock.h>

#include <random>

namespace headrace::frontend {
namespace {

class Printer {
public:
  explicit Printer(Module program) : program_(std::move(program)), kernel_(program_) {
    reset_print_buffer(buffer);
    primitive(Primitive::print_buffer) = reinterpret_cast<std::uintptr_t>(buffer.data());
  }

  template <class... Arguments>
  void run(std::uint64_t work_item, Arguments... arguments) {
    primitive(Primitive::global_id) = work_item;
    kernel_(arguments...);
  }

  [[nodiscard]] std::string text() const {
    return format_print_buffer(buffer, program_.print_strings);
  }

  std::vector<std::byte> buffer = std::vector(print_buffer_bytes, std::byte{0xff});

private:
  std::uint64_t& primitive(Primitive which) {
    return kernel_.primitives[static_cast<std::size_t>(which)][0];
  }

  Module program_;
  ScalarKernel kernel_;
};

std::string printed_by(const std::string& statements) {
  Printer printer(executable_of("kernel void k() {" + statements + "}"));
  printer.run(0);
  return printer.text();
}

TEST(Printf, FormatsScalarsAsCDoes) {
  EXPECT_EQ(printed_by(R"(printf("%d %5i|%-4u|%#x %03o %+ld %lu %c %%\n",
                                 -1, 2, 3, 255, 8, 1L << 40, -1L, 'z');)"),
            "-1     2|3   |0xff 010 +1099511627776 18446744073709551615 z %\n");
  EXPECT_EQ(printed_by(R"(printf("%hhx %hd %x %*.*f", -1, 65535, -1, 6, 1, 2.25f);)"),
            "ff -1 ffffffff    2.2");
  EXPECT_EQ(printed_by(R"(printf("%f %.2e %G %a %f %p", 1.5f, 1e100, 1e-9, 1.0f, -INFINITY,
                                 (global int*)16);)"),
            "1.500000 1.00e+100 1E-09 0x1p+0 -inf 0x10");
}

TEST(Printf, SeparatesComponentsWithCommas) {
  EXPECT_EQ(printed_by(R"(printf("%2.1v3hlf %#v4hhx %v2ld %v2hd %v2lg", (float3)(1, 2, 3),
                                 (uchar4)(1, 2, 3, 250), (long2)(-1, 1), (short2)-7,
                                 (double2)0.5);)"),
            "1.0,2.0,3.0 0x1,0x2,0x3,0xfa -1,1 -7,-7 0.5,0.5");
}

TEST(Printf, PrintsStringsKnownOnlyAtRunTime) {
  Printer printer(executable_of(R"(
    kernel void k(global char* name, int n) {
      constant char* format = "%5s|%.2s|%s|%s|%s|%d";
      char own[] = {'a' + n, 0};
      printf(format, "lit", "cut", n ? "yes" : "no", name, own, 7);
    })"));
  printer.run(0, "from the host", 1);
  EXPECT_EQ(printer.text(), "  lit|cu|yes|from the host|b|7");
}

TEST(Printf, SurvivesAFormatThatDoesNotMatch) {
  EXPECT_EQ(printed_by(R"(printf("%s %n %d %d %", 1, 2);)"), "(not a string) %n 2 %d %");
}

TEST(Printf, OrdersTheTextByWorkItem) {
  Printer printer(executable_of(R"(
    kernel void k() { printf("%zu:", get_global_id(0)); printf("a"); printf("b "); })"));
  for (const int work_item : {2, 0, 1})
    printer.run(work_item);
  EXPECT_EQ(printer.text(), "0:ab 1:ab 2:ab ");
}

TEST(Printf, DropsWholeRecordsOnceTheBufferIsFull) {
  Printer printer(executable_of(R"(
    kernel void k(global int* printed, global int* last) {
      for (int i = 0; i < 200000; ++i)
        *printed += (*last = printf("%v16ld\n", (long16)1)) == 0;
    })"));
  int printed = 0;
  int last = 0;
  printer.run(0, &printed, &last);
  EXPECT_EQ(last, -1);
  EXPECT_GT(printed, 100'000);
  EXPECT_EQ(printer.text().size(), printed * 32);
}

TEST(Printf, SurvivesABufferThatAKernelOverwrote) {
  Printer printer(executable_of(R"(kernel void k() { printf("%s %v2hlf;", "a", (float2)1); })"));
  printer.run(0);
  printer.run(1);
  const std::span second = std::span(printer.buffer).subspan(56, 48);
  std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed)
  for (std::byte& byte : second) {
    const std::byte before = std::exchange(byte, static_cast<std::byte>(random()));
    EXPECT_THAT(printer.text(), testing::StartsWith("a 1.000000,1.000000;"));
    byte = before;
  }
}

TEST(Printf, StillWorksAfterLinkingAgain) {
  const Module once = executable_of(R"(kernel void k() { printf("%s!", "again"); })");
  Printer printer(link({.bitcodes = {once.bitcode}}).module);
  printer.run(0);
  EXPECT_EQ(printer.text(), "again!");
}

TEST(Printf, RefusesAStruct) {
  const std::string object = object_of(
      "typedef struct { int a[9]; } S;\nkernel void k(S s) { printf(\"%d\", s); }", {"-w"});
  EXPECT_EQ(link({.bitcodes = {object}}).log, "k.cl:2:22: error: printf cannot print a struct\n");
}

TEST(Printf, NeedsAFormatThatIsKnownWhenLinking) {
  EXPECT_EQ(
      link({.bitcodes = {object_of("kernel void k(constant char* f) { printf(f, 1); }")}}).log,
      "k.cl:1:35: error: the format of printf must be a string literal\n");
}

} // namespace
} // namespace headrace::frontend
