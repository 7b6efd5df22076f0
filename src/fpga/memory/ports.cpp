#include "fpga/memory/ports.h"

#include "fpga/graph/cycles.h"

#include <map>
#include <set>

using namespace llvm;

namespace headrace::fpga {
namespace {

constexpr unsigned most_load_units = 12;
constexpr unsigned most_store_units = 4;
/// Each may need a beat of the bus in every cycle, where a cache might need none.
constexpr unsigned most_gathers = 2;
/// A loop with no more trips cannot hide the trip to memory, and its lines fit in a cache.
constexpr std::uint64_t few_trips = 32;
constexpr unsigned most_read_ports = 16;
constexpr unsigned most_register_ports = 64;
/// Copies of an array may fill this much RAM, or else there are two.
constexpr std::uint64_t copy_budget_bytes = 32768;
constexpr unsigned few_lines = 16;
constexpr unsigned many_lines = 64;

/// Accesses share a port only with others of their own kind.
enum class Kind { write, read, read_and_write, steady_load, stream, gather, outer_load };

struct Wish {
  Kind kind;
  unsigned most_ports;
  Port port;
};

class SegmentWishes {
public:
  SegmentWishes(const Segment& segment, const Kernel& kernel)
      : kernel_(kernel), segment_(segment), cycles_(find_cycles(segment)) {
    if (!segment.repeats)
      return;
    const KernelLoop& loop = kernel.loops[*segment.loop];
    const bool is_nested = loop.parent && !kernel.loops[*loop.parent].is_range;
    restarts_often_ = is_nested || (!loop.is_range && kernel.has_work_items);
    is_short_ = loop.report.trips && *loop.report.trips <= few_trips;
    for (const Node& node : segment.nodes)
      if (node.op == Op::load && may_gather(node))
        ++gathers_;
  }

  [[nodiscard]] Wish of(const Node& node) const {
    const Access& access = kernel_.accesses[node.index];
    const Memory& memory = kernel_.memories[access.target];
    const bool is_store = node.op == Op::store;
    if (!memory.is_buffer())
      return of_array(memory, is_store);
    const bool rises = access.pattern == Pattern::rising || access.pattern == Pattern::wandering;
    if (memory.storage == Storage::cached_buffer)
      return {Kind::read_and_write,
              1,
              {.reads = true, .writes = true, .lines = many_lines, .reads_ahead = rises}};
    if (is_store)
      return {Kind::write, most_store_units, {.writes = true}};
    if (!segment_.repeats)
      return {Kind::outer_load, 1, {.reads = true, .lines = few_lines, .reads_ahead = rises}};
    if (access.pattern == Pattern::steady && !restarts_often_)
      return {Kind::steady_load, most_load_units, {.reads = true}};
    if (gathers_ <= most_gathers && may_gather(node))
      return {Kind::gather, most_gathers, {.reads = true, .gathers = true}};
    const unsigned lines =
        access.pattern == Pattern::rising && !restarts_often_ ? few_lines : many_lines;
    return {rises ? Kind::stream : Kind::read,
            most_load_units,
            {.reads = true, .lines = lines, .reads_ahead = rises}};
  }

private:
  [[nodiscard]] Wish of_array(const Memory& memory, bool is_store) const {
    const Port port{.reads = !is_store, .writes = is_store};
    const Kind kind = is_store ? Kind::write : Kind::read;
    if (memory.storage == Storage::registers)
      return {kind, segment_.repeats ? most_register_ports : 1, port};
    const unsigned copies = std::clamp<std::uint64_t>(
        copy_budget_bytes / (memory.words * memory.word_bytes), 2, most_read_ports);
    return {kind, is_store || !segment_.repeats ? 1 : copies, port};
  }

  /// A gather costs one trip to memory each time that the loop starts. A cache that is too small
  /// costs one in each iteration.
  [[nodiscard]] bool may_gather(const Node& load) const {
    const Access& access = kernel_.accesses[load.index];
    const Memory& memory = kernel_.memories[access.target];
    const bool is_scattered = access.pattern == Pattern::strided ||
                              (access.pattern == Pattern::indirect && !memory.is_constant);
    return memory.storage == Storage::streamed_buffer && is_scattered && !is_short_ &&
           count(cycles_, cycles_[&load - segment_.nodes.data()]) == 1;
  }

  const Kernel& kernel_;
  const Segment& segment_;
  std::vector<NodeId> cycles_;

  bool restarts_often_ = false;
  bool is_short_ = false;
  unsigned gathers_ = 0;
};

std::set<unsigned> stored_twice_in_a_loop(const Kernel& kernel) {
  std::set<unsigned> memories;
  for (const Segment& segment : kernel.segments) {
    std::set<unsigned> stored;
    for (const Node& node : segment.nodes)
      if (segment.repeats && node.op == Op::store &&
          !stored.insert(kernel.accesses[node.index].target).second)
        memories.insert(kernel.accesses[node.index].target);
  }
  return memories;
}

} // namespace

void assign_ports(Kernel& kernel) {
  const std::set<unsigned> crowded = stored_twice_in_a_loop(kernel);
  std::map<std::tuple<unsigned, Kind, unsigned>, unsigned> numbers;
  for (const Segment& segment : kernel.segments) {
    const SegmentWishes wishes(segment, kernel);
    std::map<std::pair<unsigned, Kind>, unsigned> counts;
    for (const Node& node : segment.nodes) {
      if (node.op != Op::load && node.op != Op::store)
        continue;
      Access& access = kernel.accesses[node.index];
      Memory& memory = kernel.memories[access.target];
      const auto [kind, most_ports, wanted] = wishes.of(node);
      // Only a unit of their own keeps stores in order, wherever in the kernel they are.
      const unsigned field = crowded.contains(access.target) ? access.field : 0;
      const bool is_bound = kind == Kind::write && memory.is_buffer();
      const unsigned turn = (is_bound ? field : counts[{access.target, kind}]++) % most_ports;
      const auto [entry, is_new] =
          numbers.try_emplace({access.target, kind, turn}, memory.ports.size());
      if (is_new)
        memory.ports.push_back(wanted);
      access.port = entry->second;
      Port& port = memory.ports[access.port];
      port.lines = std::max(port.lines, wanted.lines);
      port.reads_ahead |= wanted.reads_ahead;
      ++port.users;
    }
  }
}

} // namespace headrace::fpga
