#pragma once

#include "frontend/primitives.h"
#include "runtime/launch_facts.h"

#include <llvm/IR/Function.h>

#include <vector>

namespace headrace::transform {

/// A kernel as a function of one work-item, in which all but barriers has become a parameter.
///
/// The parameters are the kernel's own, one for each local variable, the three local ids, the
/// three global ids, the frames, and one for each of `queries`.
struct WorkItem {
  struct LocalVariable {
    std::uint64_t size;
    llvm::Align alignment;
  };

  llvm::Function* function = nullptr;
  unsigned own_parameters = 0;
  std::vector<LocalVariable> locals;
  std::vector<frontend::PrimitiveCall> queries; ///< Those with one answer for a whole group.

  [[nodiscard]] llvm::Argument* local_id(unsigned dimension) const { return extra(dimension); }
  [[nodiscard]] llvm::Argument* global_id(unsigned dimension) const { return extra(3 + dimension); }
  [[nodiscard]] llvm::Argument* frames() const { return extra(6); }
  [[nodiscard]] llvm::Argument* query(unsigned index) const { return extra(7 + index); }

  [[nodiscard]] WorkItem with(llvm::Function* other) const {
    WorkItem copy = *this;
    copy.function = other;
    return copy;
  }

private:
  [[nodiscard]] llvm::Argument* extra(unsigned index) const {
    return function->getArg(own_parameters + locals.size() + index);
  }
};

/// Adds the kernel's `reqd_work_group_size` to `facts`, if it has one.
void assume_required_group_size(const llvm::Function& kernel, LaunchFacts& facts);

/// Moves the body of `kernel` to a new function, with each fact as a constant or a range.
WorkItem specialise(llvm::Function& kernel, const LaunchFacts& facts);

bool is_barrier(const llvm::Value& value);

} // namespace headrace::transform
