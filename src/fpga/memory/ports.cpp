#include "fpga/memory/ports.h"

#include <map>

using namespace llvm;

namespace headrace::fpga {
namespace {

constexpr unsigned most_load_units = 12;
constexpr unsigned most_read_ports = 16;
constexpr unsigned most_register_ports = 64;
/// Copies of an array may fill this much RAM, or else there are two.
constexpr std::uint64_t copy_budget_bytes = 32768;
constexpr unsigned few_lines = 16;
constexpr unsigned many_lines = 64;

/// Accesses share a port only with others of their own kind.
enum class Kind { write, read, read_and_write, steady_load, stream, outer_load };

struct Wish {
  Kind kind;
  unsigned most_ports;
  Port port;
};

Wish wish_of_array(const Memory& memory, bool is_store, bool repeats) {
  const Port port{.reads = !is_store, .writes = is_store};
  const Kind kind = is_store ? Kind::write : Kind::read;
  if (memory.storage == Storage::registers)
    return {kind, repeats ? most_register_ports : 1, port};
  const unsigned copies = std::clamp<std::uint64_t>(
      copy_budget_bytes / (memory.words * memory.word_bytes), 2, most_read_ports);
  return {kind, is_store || !repeats ? 1 : copies, port};
}

Wish wish_of_buffer(const Memory& memory, const Access& access, bool is_store, bool repeats,
                    bool is_nested) {
  const bool rises = access.stride > 0 && access.stride <= line_bytes;
  if (memory.storage == Storage::cached_buffer)
    return {Kind::read_and_write, 1, {.reads = true, .writes = true, .lines = many_lines}};
  if (is_store)
    return {Kind::write, 1, {.writes = true}};
  if (!repeats)
    return {Kind::outer_load, 1, {.reads = true, .lines = few_lines, .reads_ahead = rises}};
  if (access.stride == 0 && !is_nested)
    return {Kind::steady_load, most_load_units, {.reads = true}};
  const unsigned lines = rises && !is_nested ? few_lines : many_lines;
  return {rises ? Kind::stream : Kind::read,
          most_load_units,
          {.reads = true, .lines = lines, .reads_ahead = rises}};
}

} // namespace

void assign_ports(Kernel& kernel) {
  std::map<std::tuple<unsigned, Kind, unsigned>, unsigned> numbers;
  for (const Segment& segment : kernel.segments) {
    const std::optional<unsigned> outer =
        segment.loop ? kernel.loops[*segment.loop].parent : std::nullopt;
    const bool is_nested = outer && !kernel.loops[*outer].is_range;
    std::map<std::pair<unsigned, Kind>, unsigned> counts;
    for (const Node& node : segment.nodes) {
      if (node.op != Op::load && node.op != Op::store)
        continue;
      Access& access = kernel.accesses[node.index];
      Memory& memory = kernel.memories[access.target];
      const bool is_store = node.op == Op::store;
      const auto [kind, most_ports, wanted] =
          memory.is_buffer() ? wish_of_buffer(memory, access, is_store, segment.repeats, is_nested)
                             : wish_of_array(memory, is_store, segment.repeats);
      const unsigned turn = counts[{access.target, kind}]++ % most_ports;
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
