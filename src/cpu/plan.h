#pragma once

#include "cpu/cost_model.h"
#include "runtime/cpu_code.h"
#include "transform/summary.h"
#include "transform/widen.h"

namespace headrace::cpu {

/// How a kernel is to be vectorised.
struct Plan {
  transform::WidenOptions widening;
  std::vector<LoopForm> loops;
  /// Why the width is 1, if it is.
  std::optional<Remark> obstacle;
  std::vector<Remark> remarks;
};

struct PlanInputs {
  const CpuRequest& request;
  const Processor& processor;
  bool sees_groups = true;
  std::optional<Remark> obstacle; ///< A reason for width 1 that is known already.
  unsigned widest = ~0U;
};

/// Tries tilings of a work-item that is prepared for widening, and takes the fastest by the model.
Plan choose_plan(const transform::WorkItem& item, transform::LlvmPasses& passes,
                 const PlanInputs& inputs);

} // namespace headrace::cpu
