#pragma once

#include "runtime/build.h"

#include <gmock/gmock.h>

#include <functional>

namespace headrace::test {

using Ints = std::vector<int>;

Ints tabulate(int count, const std::function<int(int)>& value);

/// A kernel `k(global const int* in, global int* out, int n)`, or one with such parameters.
struct CpuCase {
  std::string source;
  Range range{.global = {200, 1, 1}};
  Ints in = tabulate(1000, [](int i) { return i * 37 % 101; });
  int n = 200;

  /// Runs it with `size` results. Both buffers end where a page that cannot be touched begins.
  [[nodiscard]] Ints run(const Settings& settings, std::size_t size) const;
  /// Runs it at several widths and on several processors, specialised and not.
  void expect(const Ints& expected) const;

  /// Its general code, or with `tuned` the code for its launch.
  [[nodiscard]] CpuResult generate(bool tuned, CpuRequest request = {}) const;
  /// Each remark as "line: first word".
  [[nodiscard]] std::vector<std::string> remarks(bool tuned) const;
};

/// The source of `k` with this body, which starts on line 2 and knows its global id as `i`.
std::string kernel_with(const std::string& body);

} // namespace headrace::test
