#pragma once

#include "transform/shapes.h"

namespace headrace::transform {

/// Decides which masked code is emitted a second time, without masks, for tiles whose lanes all
/// run.
class FullCopies {
public:
  FullCopies(const ControlTree& tree, const Shapes& shapes) : tree_(tree), shapes_(shapes) {}

  /// Whether `node` and what follows it deserve a copy. If so, its size comes out of the budget.
  bool claim(const ControlNode& node);

private:
  [[nodiscard]] bool is_bounds_test(const llvm::Value* value, unsigned depth) const;

  const ControlTree& tree_;
  const Shapes& shapes_;
  unsigned budget_ = 1500; ///< In instructions of the work-item.
};

} // namespace headrace::transform
