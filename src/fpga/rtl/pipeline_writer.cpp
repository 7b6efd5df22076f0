#include "fpga/messages.h"
#include "fpga/rtl/netlist.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/Support/Path.h>

#include <fmt/format.h>

#include <map>

namespace headrace::fpga {
namespace {

using namespace verilog;

/// A run of this many registers with one enable becomes a shift register in LUTs, 32 deep each.
constexpr std::size_t shortest_lut_chain = 3;
constexpr std::size_t lut_chain_depth = 32;

const char* symbol_of(Op op) {
  static const std::map<Op, const char*> symbols{
      {Op::bit_and, "&"},     {Op::bit_or, "|"},       {Op::bit_xor, "^"},
      {Op::add, "+"},         {Op::subtract, "-"},     {Op::multiply, "*"},
      {Op::shift_left, "<<"}, {Op::shift_right, ">>"}, {Op::shift_right_signed, ">>>"},
      {Op::equal, "=="},      {Op::less, "<"},         {Op::less_signed, "<"}};
  return symbols.at(op);
}

class PipelineWriter {
public:
  PipelineWriter(Netlist& netlist, unsigned number, const Schedule& schedule)
      : netlist_(netlist), module_(netlist.module), kernel_(netlist.kernel), number_(number),
        segment_(kernel_.segments[number]), schedule_(schedule), last_stage_(schedule.depth - 1),
        signals_(segment_.nodes.size()) {
    for (NodeId id = 0; id < segment_.nodes.size(); ++id)
      if (segment_.nodes[id].op == Op::write)
        write_stages_[segment_.nodes[id].index] = schedule.stages[id];
  }

  void run() {
    module_.comment(title());
    valid_ = netlist_.add_register(fmt::format("valid{}", number_), schedule_.depth);
    first_is_live_ =
        segment_.repeats
            ? module_.declare_wire(module_.fresh_name(fmt::format("live{}", number_)), 1)
            : valid(0);
    for (NodeId id = 0; id < segment_.nodes.size(); ++id)
      write_node(id);
    write_valid_bits();
    write_registers();
  }

private:
  /// Where a node's value is: on a wire up to some stage, and then in a chain of registers.
  struct Signal {
    Expr wire;
    std::string name;
    unsigned last_stage = 0;
    bool is_steady = false; ///< The same in every iteration.
    std::vector<Expr> chain = {};
  };

  [[nodiscard]] std::string title() const {
    std::string text = fmt::format("Segment {}", number_);
    if (segment_.loop)
      text += fmt::format(", {} '{}'", segment_.repeats ? "which is" : "in",
                          kernel_.loops[*segment_.loop].report.name);
    return text + (segment_.repeats
                       ? fmt::format(": II {}, depth {}", schedule_.ii, schedule_.depth)
                       : fmt::format(": depth {}", schedule_.depth));
  }

  [[nodiscard]] Expr valid(unsigned stage) const { return slice(valid_, stage, 1); }
  /// Whether an iteration is in the stage, and leaves it if the pipeline advances.
  [[nodiscard]] Expr live(unsigned stage) const {
    return stage == 0 ? first_is_live_ : valid(stage);
  }

  /// A node's value for the iteration that is in `stage`.
  Expr at(NodeId id, unsigned stage) {
    const Node& node = segment_.nodes[id];
    if (node.op == Op::spread)
      return repeat(at(node.inputs[0], stage), node.width);
    if (node.op == Op::concat) {
      std::vector<Expr> parts;
      for (const NodeId part : node.inputs)
        parts.push_back(at(part, stage));
      return concat(std::move(parts));
    }
    Signal& signal = signals_[id];
    if (stage <= signal.last_stage)
      return signal.wire;
    // A register keeps its value until the next iteration comes, at least II stages later.
    const unsigned link = signal.is_steady ? 0 : (stage - signal.last_stage - 1) / schedule_.ii;
    while (signal.chain.size() <= link) {
      const unsigned from = signal.last_stage + signal.chain.size() * schedule_.ii;
      const Expr before = signal.chain.empty() ? signal.wire : signal.chain.back();
      signal.chain.push_back(module_.declare_register(
          module_.fresh_name(fmt::format("{}_s{}", signal.name, from + 1)), node.width));
      // At II 1 bubbles may move along too, which lets a chain be a shift register.
      const bool is_free = segment_.repeats && schedule_.ii == 1;
      updates_[is_free ? std::nullopt : std::optional(from)].emplace_back(signal.chain.back(),
                                                                          before);
    }
    return signal.chain[link];
  }

  Expr logic(const Node& node, unsigned stage) {
    const auto input = [&](unsigned position) { return at(node.inputs[position], stage); };
    switch (node.op) {
    case Op::bit_not:
      return invert(input(0));
    case Op::select:
      return choice(input(0), input(1), input(2));
    case Op::multiply:
      return infix(zero_extend(input(0), node.width), "*", zero_extend(input(1), node.width));
    case Op::shift_right_signed:
      return infix(as_signed(input(0)), symbol_of(node.op), input(1));
    case Op::less_signed:
      return infix(as_signed(input(0)), symbol_of(node.op), as_signed(input(1)));
    default:
      return infix(input(0), symbol_of(node.op), input(1));
    }
  }

  void define(NodeId id, Expr value, unsigned stage) {
    const Origin& origin = segment_.nodes[id].origin;
    const SourcePosition position = position_of(origin.location);
    const llvm::StringRef wish =
        origin.name.empty() ? origin.operation : origin.name.split('.').first;
    Signal& signal = signals_[id];
    signal.name = module_.fresh_name(wish, true);
    signal.last_stage = stage;
    signal.wire = module_.define(signal.name, std::move(value),
                                 position.line == 0
                                     ? fmt::format("stage {}", stage)
                                     : fmt::format("stage {}, {}:{}", stage,
                                                   llvm::sys::path::filename(position.file).str(),
                                                   position.line));
  }

  void write_node(NodeId id) {
    constexpr unsigned always = ~0U;
    const Node& node = segment_.nodes[id];
    const unsigned stage = schedule_.stages[id];
    Signal& signal = signals_[id];
    signal.is_steady = !is_effect(node.op) && llvm::all_of(node.inputs, [&](NodeId input) {
      return signals_[input].is_steady;
    });
    if (node.op == Op::constant) {
      signal = {number(node.value), "", always, true};
    } else if (node.op == Op::read) {
      const Expr& variable = netlist_.variables[node.index];
      signal = {variable, variable.text, write_stages_.lookup_or(node.index, always),
                !write_stages_.contains(node.index)};
    } else if (node.op == Op::slice) {
      const Signal& whole = signals_[node.inputs[0]];
      signal = {slice(whole.wire, node.index, node.width),
                fmt::format("{}_b{}", whole.name, node.index), whole.last_stage, whole.is_steady};
    } else if (is_access(node.op)) {
      write_access(id, stage);
    } else if (is_effect(node.op)) {
      write_control(node, stage);
    } else if (!is_wiring(node.op)) {
      define(id, logic(node, stage), stage);
    }
  }

  void write_access(NodeId id, unsigned stage) {
    const Node& node = segment_.nodes[id];
    const Access& access = kernel_.accesses[node.index];
    const auto input = [&](unsigned position) { return at(node.inputs[position], stage); };
    Netlist::Request request{
        .access = &access, .is_due = live(stage), .enable = input(0), .op = node.op};
    if (node.op >= Op::receive) {
      Netlist::PortWires& port = netlist_.pipe_ports[access.target];
      // Were the whole pipeline to wait for a word, it could hold back the answer to the last one.
      request.stalls = !(node.op == Op::receive && stage == 0 && segment_.repeats);
      request.awaits = all_of({request.stalls ? live(stage) : valid(0), request.enable});
      if (!request.stalls && access.blocks)
        starvations_.push_back(all_of({request.enable, invert(port.is_ready)}));
      if (node.op == Op::send)
        request.word = input(1);
      if (node.width != 0)
        define(id,
               node.op == Op::send ? port.is_ready
               : access.blocks     ? port.word
                                   : concat({port.word, port.is_ready}),
               stage);
      port.requests.push_back(request);
      return;
    }
    const Memory& memory = kernel_.memories[access.target];
    Netlist::PortWires& port = netlist_.memory_ports[access.target][access.port];
    request.address = input(1);
    if (node.op == Op::store) {
      request.word = input(2);
      request.lanes = input(3);
      stores_to_buffer_ |= memory.is_buffer();
    } else {
      const unsigned arrival = stage + load_latency(access, kernel_);
      request.awaits = all_of({valid(arrival), at(node.inputs[0], arrival)});
      define(id, port.word, arrival);
    }
    port.requests.push_back(request);
  }

  void write_control(const Node& node, unsigned stage) {
    const auto happens = [&](unsigned when) {
      return all_of({live(when), at(node.inputs[0], when)});
    };
    if (node.op == Op::write)
      netlist_.variable_updates[node.index].updates.push_back(
          {all_of({netlist_.advance, happens(stage)}), netlist_.variables[node.index],
           at(node.inputs[1], stage)});
    else if (node.op == Op::repeat)
      repeat_ = node.inputs[0];
    else
      (node.index == kernel_end ? netlist_.endings : netlist_.arrivals[node.index])
          .push_back(happens(last_stage_));
  }

  /// An iteration that finds a pipe empty tries again after whole IIs, which keeps it in the same
  /// slot of each port. Returns whether it stays in the first stage.
  Expr write_retry(Process& process) {
    Expr is_starved = any_of(starvations_);
    if (starvations_.empty() || schedule_.ii == 1)
      return is_starved;
    const Expr pause = netlist_.add_register(fmt::format("pause{}", number_), schedule_.ii - 1);
    const Expr begins = all_of({valid(0), is_starved, invert(any_bit(pause))});
    process.updates.push_back(
        {netlist_.advance, pause,
         pause.width == 1 ? begins : concat({begins, slice(pause, 0, pause.width - 1)})});
    process.updates.push_back({netlist_.reset, pause, number(pause.width, 0)});
    return any_of({is_starved, any_bit(pause)});
  }

  void write_valid_bits() {
    Process process;
    std::vector<Expr> starts{netlist_.enters[number_]};
    if (segment_.repeats) {
      const Expr stays = write_retry(process);
      module_.assign(first_is_live_, all_of({valid(0), invert(stays)}));
      starts.push_back(all_of({valid(0), stays}));
    }
    if (repeat_) {
      const auto after = [&](unsigned stage) { return all_of({live(stage), at(*repeat_, stage)}); };
      starts.push_back(stores_to_buffer_ && kernel_.has_ordered_mode
                           ? choice(netlist_.in_order, after(last_stage_), after(schedule_.ii - 1))
                           : after(schedule_.ii - 1));
    }
    std::vector<Expr> next{any_of(starts)};
    if (last_stage_ >= 1)
      next.push_back(live(0));
    if (last_stage_ >= 2)
      next.push_back(slice(valid_, 1, last_stage_ - 1));
    process.updates.push_back({netlist_.advance, valid_, concat(next)});
    process.updates.push_back({netlist_.reset, valid_, number(valid_.width, 0)});
    module_.items.emplace_back(std::move(process));
  }

  void write_registers() {
    Process process;
    for (auto& [stage, updates] : updates_)
      for (auto& [target, value] : updates)
        process.updates.push_back(
            {stage ? all_of({netlist_.advance, live(*stage)}) : netlist_.advance, std::move(target),
             std::move(value)});
    module_.items.emplace_back(std::move(process));
    for (const Signal& signal : signals_) {
      const std::size_t length = signal.chain.size();
      if (schedule_.ii == 1 && length >= shortest_lut_chain)
        netlist_.area.luts += signal.wire.width * llvm::divideCeil(length, lut_chain_depth);
      else
        netlist_.area.flip_flops += signal.wire.width * length;
    }
  }

  Netlist& netlist_;
  Module& module_;
  const Kernel& kernel_;
  unsigned number_;
  const Segment& segment_;
  const Schedule& schedule_;
  unsigned last_stage_;

  Expr valid_;
  Expr first_is_live_;
  std::vector<Signal> signals_;
  llvm::DenseMap<unsigned, unsigned> write_stages_; ///< By variable.
  /// By the stage at whose end they happen, if not at the end of every stage.
  std::map<std::optional<unsigned>, std::vector<std::pair<Expr, Expr>>> updates_;
  std::vector<Expr> starvations_;
  std::optional<NodeId> repeat_;
  bool stores_to_buffer_ = false;
};

} // namespace

void add_pipeline(Netlist& netlist, unsigned segment, const Schedule& schedule) {
  PipelineWriter(netlist, segment, schedule).run();
}

} // namespace headrace::fpga
