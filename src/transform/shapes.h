#pragma once

#include "transform/divergence.h"
#include "transform/shape.h"
#include "transform/work_item.h"

namespace headrace::transform {

/// The shape of every value of a function under one tiling, and the divergence that follows.
///
/// Each depends on the other, so both start from "all alike" and are lowered until they agree.
class Shapes {
public:
  Shapes(const WorkItem& item, const ControlTree& tree, const Tiling& tiling,
         const GroupFacts& group);

  [[nodiscard]] Shape of(const llvm::Value* value) const;
  [[nodiscard]] const Divergence& divergence() const { return *divergence_; }
  [[nodiscard]] const Tiling& tiling() const { return tiling_; }

private:
  void seed(const WorkItem& item, const GroupFacts& group);
  [[nodiscard]] Shape of_phi(const llvm::PHINode& phi, const Divergence& group) const;
  /// Returns whether that changed what was known.
  bool lower(const llvm::Value* value, Shape shape);

  Tiling tiling_;
  llvm::DenseMap<const llvm::Value*, Shape> shapes_;
  std::optional<Divergence> divergence_;
};

} // namespace headrace::transform
