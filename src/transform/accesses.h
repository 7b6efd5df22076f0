#pragma once

#include "transform/likely_shapes.h"

#include <vector>

namespace headrace::transform {

/// How the lanes of one part reach memory.
enum class Pattern {
  uniform,     ///< One element for all.
  consecutive, ///< One vector.
  reversed,    ///< One vector, backwards.
  exchanged,   ///< One vector, in which lane `i` has element `i ^ distance`.
  strided,     ///< A few vectors that cover every lane's elements, and shuffles.
  transposed,  ///< A short vector for each lane, and shuffles.
  scattered,   ///< A gather or a scatter.
};

/// Loads, or stores, of one size in one block, that lie at constant distances from one address.
struct Access {
  struct Member {
    const llvm::Instruction* instruction;
    std::int64_t offset; ///< In bytes from `base`.
  };

  const llvm::Value* base = nullptr;
  std::int64_t size = 0;
  llvm::SmallVector<Member, 1> members; ///< By rising offset.
  /// Where they all happen: at the first of the loads, or the last of the stores.
  const llvm::Instruction* place = nullptr;

  Pattern pattern = Pattern::scattered;
  Shape shape;             ///< Of `base`.
  bool is_guessed = false; ///< Whether `shape` must be checked when the kernel runs.

  const llvm::Instruction* exchange = nullptr; ///< The `xor` in the index of an exchanged access.

  [[nodiscard]] bool is_store() const { return llvm::isa<llvm::StoreInst>(place); }
  /// Elements from the first member to the last.
  [[nodiscard]] unsigned span() const {
    return (members.back().offset - members.front().offset) / size + 1;
  }
};

/// Sorts the plain loads and stores of a block into accesses, and chooses the pattern of each.
std::vector<Access> find_accesses(const llvm::BasicBlock& block, const Shapes& shapes,
                                  LikelyShapes& likely);

} // namespace headrace::transform
