#pragma once

#include "fpga/graph/builder.h"
#include "fpga/graph/segments.h"
#include "fpga/memory/objects.h"

#include <llvm/Analysis/ScalarEvolution.h>

#include <map>

namespace headrace::fpga {

/// The nodes that stand for LLVM's values in the segment that is being built.
///
/// A value of another segment, or a phi that starts a segment, comes from a variable. An argument
/// or a size of the range comes from a control register.
class Values {
public:
  Values(Kernel& kernel, const Objects& objects, llvm::ScalarEvolution& evolution)
      : kernel_(kernel), objects_(objects), evolution_(evolution) {}

  Builder builder;

  /// Takes the nodes, and starts another segment.
  std::vector<Node> finish_segment();

  NodeId of(const llvm::Value& value);
  void define(const llvm::Value& value, NodeId node) { nodes_[&value] = node; }
  /// Puts `node` in the variable from which other segments and iterations get `value`.
  void keep(const llvm::Value& value, NodeId enable, NodeId node);

  /// The same for a value that is computed here, whose known bits then stay known.
  void export_value(const llvm::Value& value);

  NodeId control(const std::string& name, std::uint32_t offset, unsigned width);
  /// Whether `of` can give an instruction in any segment, with no variable.
  [[nodiscard]] bool is_everywhere(const llvm::Instruction& instruction) const;

private:
  /// A variable holds the bits of a value between those that are 0 and those that only extend it.
  struct Home {
    unsigned variable = 0;
    unsigned width = 0; ///< Of the value.
    unsigned low = 0;
    bool is_signed = false;
    /// What the segment that computes it knows. Of a phi nothing is known in time.
    std::optional<llvm::KnownBits> known;
  };

  Home home_of(const llvm::Value& value);
  NodeId make(const llvm::Value& value);
  NodeId make_constant(const llvm::Constant& constant);
  NodeId make_query(const llvm::Value& call);

  Kernel& kernel_;
  const Objects& objects_;
  llvm::ScalarEvolution& evolution_;
  llvm::DenseMap<const llvm::Value*, NodeId> nodes_;
  llvm::DenseMap<const llvm::Value*, Home> homes_;
  std::map<std::uint32_t, unsigned> controls_;
};

} // namespace headrace::fpga
