#include "fpga/rtl/netlist.h"

#include "fpga/rtl/registers.h"

#include <llvm/ADT/STLExtras.h>

namespace headrace::fpga {

using namespace verilog;

Expr Netlist::PortWires::merge(Expr Request::* field, unsigned width) const {
  std::vector<const Request*> givers;
  for (const Request& request : requests)
    if ((request.*field).width != 0)
      givers.push_back(&request);
  if (givers.size() <= 1)
    return givers.empty() ? number(width, 0) : givers[0]->*field;
  if (givers.size() == 2)
    return choice(givers[0]->is_due, givers[0]->*field, givers[1]->*field);
  // The schedule lets just one be due, so the choice needs no priority.
  Expr merged{Expr::Kind::infix, width, "|"};
  for (const Request* giver : givers)
    merged.operands.push_back(choice(giver->is_due, giver->*field, number(width, 0)));
  return merged;
}

Expr Netlist::PortWires::is_asked() const {
  std::vector<Expr> reasons;
  reasons.reserve(requests.size());
  for (const Request& request : requests)
    reasons.push_back(all_of({request.is_due, request.enable}));
  return any_of(reasons);
}

Expr Netlist::control_bits(std::uint32_t offset, unsigned width) const {
  return slice(control, 8 * (offset - first_argument_offset), width);
}

Expr Netlist::add_register(std::string_view wish, unsigned width, bool from_source) {
  area.flip_flops += width;
  return module.declare_register(module.fresh_name(wish, from_source), width);
}

void Netlist::add_watch(const std::string& name, const std::vector<std::pair<Expr, Expr>>& cases) {
  constexpr unsigned width = 32;
  const Expr output = module.port(Direction::output, name, width);
  module.ports.back().is_watch = true;
  Expr value = number(width, 0);
  for (const auto& [condition, own] : llvm::reverse(cases))
    value = choice(condition, own, std::move(value));
  module.items.emplace_back(Assignment{.target = output, .value = value, .is_watch = true});
}

Instance Netlist::start_unit(const std::string& type, std::string_view name) {
  units.insert(type);
  return {.module = type,
          .name = module.fresh_name(name, true),
          .inputs = {{"clk", module.clock}, {"reset", reset}}};
}

void Netlist::export_bus(Instance& instance, const std::string& inner_prefix,
                         const std::string& outer_prefix, llvm::ArrayRef<BusSignal> signals) {
  for (const auto& [name, width, direction] : signals)
    (direction == Direction::input ? instance.inputs : instance.outputs)
        .emplace_back(inner_prefix + name, module.port(direction, outer_prefix + name, width));
}

} // namespace headrace::fpga
