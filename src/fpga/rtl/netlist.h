#pragma once

#include "fpga/graph/graph.h"
#include "fpga/rtl/verilog.h"
#include "fpga/schedule/pipeline.h"

#include <set>

namespace headrace::fpga {

/// A kernel's module while it is built: what the pipelines and the things round them share.
struct Netlist {
  using Expr = verilog::Expr;

  /// What one access asks of its port.
  struct Request {
    const Access* access = nullptr;
    Expr is_due; ///< An iteration is in its stage.
    Expr enable;
    Expr address;
    Expr word; ///< For a store or a send.
    Expr lanes;
    Expr awaits; ///< For a load, its word is wanted now. For a pipe, it would go on if it could.
    Op op = Op::load;
    bool stalls = true; ///< If not, only its own stage waits for the pipe.
  };

  struct PortWires {
    Expr word;     ///< That was read.
    Expr is_ready; ///< Of a pipe: it has a word, or room for one.
    std::vector<Request> requests;

    /// The address, word or lanes of whichever request is due; `width` zeros if none has one.
    [[nodiscard]] Expr merge(Expr Request::* field, unsigned width) const;
    /// Whether a request is due and enabled.
    [[nodiscard]] Expr is_asked() const;
  };

  explicit Netlist(const Kernel& source) : kernel(source), module(source.name) {}

  const Kernel& kernel;
  verilog::Module module;
  std::set<std::string> units; ///< The fixed modules that it uses.
  FpgaArea area;               ///< Of all but the logic of the nodes.

  Expr reset;
  Expr advance;  ///< Every pipeline moves on in this cycle.
  Expr in_order; ///< Buffers may overlap.
  Expr control;  ///< The registers from `first_argument_offset` up.

  std::vector<Expr> variables;
  std::vector<verilog::Process> variable_updates;
  std::vector<std::vector<PortWires>> memory_ports;
  std::vector<PortWires> pipe_ports;
  std::vector<Expr> enters;                ///< For each segment, whether it starts next.
  std::vector<std::vector<Expr>> arrivals; ///< The reasons why it would.
  std::vector<Expr> endings;               ///< Why the kernel would end.
  std::vector<Expr> stalls;
  std::vector<Expr> quiet; ///< All must hold before the kernel is done.

  [[nodiscard]] Expr control_bits(std::uint32_t offset, unsigned width) const;
  /// A register with a name that is made from `wish`, counted in the area.
  Expr add_register(std::string_view wish, unsigned width, bool from_source = false);
  /// An output for a simulator: the value that goes with the first condition that holds, or 0.
  void add_watch(const std::string& name, const std::vector<std::pair<Expr, Expr>>& cases);
  /// Starts an instance of a fixed module, with its clock and reset.
  verilog::Instance start_unit(const std::string& type, std::string_view name);

  struct BusSignal {
    const char* name;
    unsigned width;
    verilog::Direction direction;
  };
  /// Makes ports of the module, and joins each to the instance's.
  void export_bus(verilog::Instance& instance, const std::string& inner_prefix,
                  const std::string& outer_prefix, llvm::ArrayRef<BusSignal> signals);
};

/// One segment's pipeline: its logic, its registers, and a valid bit for each stage.
void add_pipeline(Netlist& netlist, unsigned segment, const Schedule& schedule);

/// These declare what the pipelines read, before them.
void declare_memories(Netlist& netlist);
void declare_pipes(Netlist& netlist);

/// These build what the pipelines have asked for, after them.
void add_arrays(Netlist& netlist);
void add_buffers(Netlist& netlist, const verilog::Expr& start, const verilog::Expr& is_finishing);
void add_pipes(Netlist& netlist, const verilog::Expr& is_finishing);

} // namespace headrace::fpga
