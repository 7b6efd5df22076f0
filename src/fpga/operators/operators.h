#pragma once

namespace llvm {
class Function;
} // namespace llvm

namespace headrace::fpga {

/// Rewrites each floating-point operation, division and remainder of scalar code as branch-free
/// integer code, which the scheduler then pipelines like any other. Floats stay only as values that
/// are moved, chosen or cast to bits. New instructions keep the position of the one they replace.
///
/// Results are those of IEEE 754, rounded to nearest even, subnormals included. Every NaN that is
/// computed is the default quiet one.
void expand_operators(llvm::Function& function);

} // namespace headrace::fpga
