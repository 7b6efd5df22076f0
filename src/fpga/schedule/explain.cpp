#include "fpga/schedule/explain.h"

#include "fpga/messages.h"

#include <llvm/ADT/STLExtras.h>

#include <fmt/format.h>

using namespace llvm;

namespace headrace::fpga {
namespace {

const std::string& target_name(const Node& node, const Kernel& kernel) {
  const unsigned target = kernel.accesses[node.index].target;
  return node.op >= Op::receive ? kernel.pipes[target].name : kernel.memories[target].name;
}

std::string describe(const Node& node, const Kernel& kernel) {
  if (!is_access(node.op))
    return node.origin.operation.str();
  const bool reads = node.op == Op::load || node.op == Op::receive;
  return fmt::format("{} '{}'", reads ? "read" : "write", target_name(node, kernel));
}

/// The nodes of one operation in the source are one step.
std::vector<FpgaLimit::Step> steps_of(const Obstacle& obstacle, const Problem& problem,
                                      const Segment& loop, const Kernel& kernel,
                                      Picoseconds period) {
  const bool is_path = obstacle.kind != Obstacle::Kind::resource;
  std::vector<FpgaLimit::Step> steps;
  for (const NodeId id : obstacle.operations) {
    const Node& node = loop.nodes[id];
    const Problem::Operation& operation = problem.operations[id];
    const Picoseconds delay = operation.latency == 0
                                  ? operation.delay
                                  : static_cast<int>(operation.latency - 1) * period +
                                        operation.delay + *operation.output_delay;
    if (delay == 0 || node.op == Op::write)
      continue;
    const FpgaLimit::Step step{position_of(node.origin.location), describe(node, kernel)};
    if (steps.empty() || !is_path || steps.back().position != step.position ||
        steps.back().operation != step.operation)
      steps.push_back(step);
    steps.back().delay_ns += delay / 1000.0;
  }
  return steps;
}

void explain_port(FpgaLimit& limit, const Node& node, const Kernel& kernel) {
  const std::string& name = target_name(node, kernel);
  limit.cause = fmt::format("{} accesses to '{}' share a port that serves one in a cycle",
                            limit.steps.size(), name);
  if (node.op >= Op::receive) {
    limit.advice = "Give the pipe a vector type, and move a whole vector in each iteration.";
    return;
  }
  const Memory& memory = kernel.memories[kernel.accesses[node.index].target];
  if (memory.storage == Storage::cached_buffer)
    limit.advice =
        fmt::format("The kernel may read back what it writes to '{}', so its accesses go "
                    "through one cache. Work on a copy in a private array.",
                    name);
  else if (memory.is_buffer())
    limit.advice = "Move neighbouring elements together, as a vector.";
  else
    limit.advice = fmt::format("Cut '{}' into banks with xcl_array_partition.", name);
}

void explain_recurrence(FpgaLimit& limit, const Obstacle& obstacle, const Segment& loop,
                        const Kernel& kernel) {
  const auto find = [&](Op op) -> const Node* {
    const auto found =
        find_if(obstacle.operations, [&](NodeId id) { return loop.nodes[id].op == op; });
    return found == obstacle.operations.end() ? nullptr : &loop.nodes[*found];
  };
  const std::string when = obstacle.distance <= 1
                               ? "the iteration before"
                               : fmt::format("{} iterations before", obstacle.distance);
  const Node* variable = find(Op::read);
  std::optional<unsigned> memory;
  if (variable)
    memory = kernel.variables[variable->index].memory;
  else if (const Node* store = find(Op::store))
    memory = kernel.accesses[store->index].target;
  if (memory) {
    const std::string& name = kernel.memories[*memory].name;
    limit.cause =
        fmt::format("an iteration may use an element of '{}' that was used {}", name, when);
    limit.advice = fmt::format("If it never does, say so with xcl_dependence. Otherwise keep the "
                               "element of '{}' in a variable while it changes.",
                               name);
    return;
  }
  const std::string name = variable ? kernel.variables[variable->index].name : "";
  limit.cause = variable ? fmt::format("{} depends on its value from {}",
                                       name.empty() ? "a result" : "'" + name + "'", when)
                         : fmt::format("these accesses must follow those of {}", when);
  const bool is_float = any_of(
      limit.steps, [](const FpgaLimit::Step& step) { return step.operation.starts_with("float"); });
  limit.advice = is_float
                     ? "Floating-point operations are never reordered. Keep several partial "
                       "results, or swap the loops so that neighbouring iterations are independent."
                     : "Move work off this path, use narrower types, or lower the clock.";
}

} // namespace

FpgaLimit explain(const Obstacle& obstacle, const Problem& problem, const Segment& loop,
                  const Kernel& kernel, const Timing& timing) {
  FpgaLimit limit{.steps = steps_of(obstacle, problem, loop, kernel, timing.period)};
  // A recurrence through the exit test is better told as that.
  const bool is_about_exit =
      obstacle.kind == Obstacle::Kind::recurrence && any_of(loop.nodes, [&](const Node& node) {
        return node.op == Op::repeat && is_contained(obstacle.operations, node.inputs[0]);
      });
  switch (is_about_exit ? Obstacle::Kind::late_decision : obstacle.kind) {
  case Obstacle::Kind::resource:
    explain_port(limit, loop.nodes[obstacle.operations.front()], kernel);
    break;
  case Obstacle::Kind::recurrence:
    explain_recurrence(limit, obstacle, loop, kernel);
    break;
  case Obstacle::Kind::late_decision:
    limit.cause = "the next iteration cannot start until it is known that the loop goes on";
    limit.advice = "Give the loop a trip count that is known when it starts, and put the rest of "
                   "the test in an `if` inside it.";
    break;
  }
  return limit;
}

} // namespace headrace::fpga
