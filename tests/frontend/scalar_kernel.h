#pragma once

#include "frontend/programs.h"

#include <memory>
#include <vector>

namespace llvm::orc {
class LLJIT;
} // namespace llvm::orc

namespace headrace::frontend {

/// The kernel `k` of a program, compiled by stock LLVM to run one work-item a call. It lets the
/// front end be tested without a back end.
class ScalarKernel {
public:
  explicit ScalarKernel(const Module& program, LoadOptions options = {});
  ~ScalarKernel();

  /// Takes pointers and integers.
  template <class... Arguments>
  void operator()(Arguments... arguments) const {
    reinterpret_cast<void (*)(Arguments...)>(entry_)(arguments...);
  }

  /// What each primitive gives, in each dimension.
  std::array<Size3, 9> primitives{};

private:
  std::unique_ptr<llvm::orc::LLJIT> jit_;
  void* entry_;
};

/// The name of a C++ arithmetic type in OpenCL C.
template <class T>
std::string opencl_name() {
  if (std::is_floating_point_v<T>)
    return sizeof(T) == 4 ? "float" : "double";
  const char* name = sizeof(T) == 1   ? "char"
                     : sizeof(T) == 2 ? "short"
                     : sizeof(T) == 4 ? "int"
                                      : "long";
  return std::string(std::is_signed_v<T> ? "" : "u") + name;
}

/// Evaluates an expression of `x`, `y` and `z` for each element. `T` names their type in it.
template <class Result, class T>
std::vector<Result> evaluate(const std::string& expression, const std::vector<T>& xs,
                             const std::vector<T>& ys, const std::vector<T>& zs,
                             LoadOptions load = {}) {
  const Options options = {"-DT=" + opencl_name<T>(), "-DRESULT=" + opencl_name<Result>(),
                           "-DEXPRESSION=" + expression};
  const ScalarKernel kernel(executable_of(R"(
    kernel void k(global RESULT* results, global T* xs, global T* ys, global T* zs, ulong count) {
      for (ulong i = 0; i < count; ++i) {
        T x = xs[i], y = ys[i], z = zs[i];
        results[i] = EXPRESSION;
      }
    })",
                                          options),
                            load);
  std::vector<Result> results(xs.size());
  kernel(results.data(), xs.data(), ys.data(), zs.data(), xs.size());
  return results;
}

} // namespace headrace::frontend
