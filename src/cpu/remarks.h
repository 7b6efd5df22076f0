#pragma once

#include "cpu/cost_model.h"
#include "runtime/cpu_code.h"

namespace headrace::cpu {

Remark remark_at(const llvm::DebugLoc& position, std::string text);

/// A line of a build log.
std::string as_note(const Remark& remark);

/// Names the lines that stay slow under a plan: gathers, scatters and loops that run lane by lane.
std::vector<Remark> remark_on(const transform::ControlTree& tree, const transform::Shapes& shapes,
                              llvm::ArrayRef<LoopForm> loops);

} // namespace headrace::cpu
