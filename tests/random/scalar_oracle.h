#pragma once

#include "random/random_kernel.h"

namespace headrace::random_kernels {

/// The buffers after the kernel has run with no part of Headrace: stock Clang compiles it without
/// optimisation, and its work-items take turns from one barrier to the next.
Buffers run_scalar(const RandomKernel& kernel);

} // namespace headrace::random_kernels
