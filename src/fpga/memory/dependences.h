#pragma once

#include "fpga/memory/objects.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>

namespace headrace::fpga {

/// Which loads and stores of one object may touch the same bytes, and how many iterations apart.
///
/// Work-items and groups depend on each other only across barriers and through volatile accesses,
/// unless the kernel `synchronises`. The answer to any doubt is that there is a dependence.
class Dependences {
public:
  Dependences(const llvm::LoopInfo& loops, llvm::ScalarEvolution& evolution, bool synchronises)
      : loops_(loops), evolution_(evolution), synchronises_(synchronises) {}

  /// How an access moves in its innermost loop.
  Pattern pattern(const llvm::Instruction& access);

  /// Whether two accesses never overlap, in whichever iterations.
  bool are_apart(const llvm::Instruction& first, const llvm::Instruction& second);

  /// Whether two accesses in one pass through a segment may overlap.
  bool meet_at_once(const llvm::Instruction& first, const llvm::Instruction& second);

  /// The fewest iterations of their innermost loop after which `later` may overlap `earlier`.
  std::optional<unsigned> distance(const llvm::Instruction& earlier, const llvm::Instruction& later,
                                   const Object& object);

  /// Whether, anywhere in a launch, `load` may read what `store` wrote.
  bool feeds(const llvm::Instruction& store, const llvm::Instruction& load, const Object& object);

private:
  /// An offset in an object, modulo 2^32, is `variable + fixed`.
  struct Footprint {
    const llvm::SCEV* variable = nullptr;
    std::int64_t fixed = 0;
    std::int64_t bytes = 0;
    const llvm::SCEV* root = nullptr;
    unsigned zeros = 0; ///< Low bits of `variable`.
    std::optional<std::int64_t> stride;
  };

  Footprint footprint(const llvm::Instruction& access);
  bool never_returns(const Footprint& print, const llvm::Loop& innermost,
                     llvm::function_ref<bool(const llvm::Loop&)> is_ignored);
  static bool never_meet(const Footprint& first, const Footprint& second);
  [[nodiscard]] bool is_parallel(const llvm::Loop& loop, const llvm::Instruction& first,
                                 const llvm::Instruction& second, const Object& object) const;

  const llvm::LoopInfo& loops_;
  llvm::ScalarEvolution& evolution_;
  bool synchronises_;
  llvm::DenseMap<const llvm::Instruction*, Footprint> footprints_;
};

} // namespace headrace::fpga
