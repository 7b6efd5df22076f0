#pragma once

#include <functional>

namespace headrace::frontend {

/// Runs `work` to its end on a stack that Clang's recursion cannot exhaust with a real program,
/// however small the caller's is. Passes on what it throws.
void run_on_large_stack(const std::function<void()>& work);

} // namespace headrace::frontend
