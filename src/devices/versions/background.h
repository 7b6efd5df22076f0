#pragma once

#include <atomic>
#include <functional>

// One thread for the compilations that no launch waits for. They are only ever an optimisation, so
// one that is in the way of an exit or a fork is cancelled, waited for and forgotten.

namespace headrace {

/// It must not throw.
using BackgroundJob = std::function<void(const std::atomic<bool>& cancelled)>;

/// Never waits, and drops the job rather than do so.
void run_in_background(BackgroundJob job);

/// On the main thread, makes its exit end background jobs before any static object is destroyed.
void guard_exit();

} // namespace headrace
