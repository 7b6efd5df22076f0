#include "fpga/schedule/checker.h"

#include "support/error.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace headrace::fpga {
namespace {

void require(bool holds, std::size_t operation, std::string_view fault) {
  if (!holds)
    throw InternalError(fmt::format("bad schedule: operation {} {}", operation, fault));
}

} // namespace

Picoseconds check_schedule(const Problem& problem, const Schedule& schedule) {
  const auto& [ii, depth, stages] = schedule;
  std::vector<std::vector<unsigned>> chained_inputs(stages.size());
  for (const auto& [from, to, latency, distance, carries_data] : problem.edges) {
    require(stages[to] + std::uint64_t{distance} * ii >= stages[from] + latency, to,
            "starts before one that it depends on");
    if (carries_data && stages[to] == stages[from] + latency)
      chained_inputs[to].push_back(from);
  }

  std::set<std::pair<unsigned, unsigned>> slots;
  std::vector<Picoseconds> results;
  Picoseconds longest = 0;
  for (std::size_t id = 0; id < stages.size(); ++id) {
    const Problem::Operation& operation = problem.operations[id];
    require(stages[id] + operation.latency < depth, id, "ends after the last stage");
    require(!operation.decides_repeat || stages[id] < ii, id, "decides too late to repeat");
    require(!operation.resource || slots.emplace(*operation.resource, stages[id] % ii).second, id,
            "needs a resource that is taken");
    Picoseconds arrival = 0;
    for (const unsigned input : chained_inputs[id])
      arrival = std::max(arrival, results[input]);
    const Picoseconds end = arrival + operation.delay;
    require(end <= problem.budget || arrival == 0 || operation.delay == 0, id, "misses the clock");
    results.push_back(operation.output_delay.value_or(end));
    longest = std::max({longest, end, results.back()});
  }
  return longest;
}

} // namespace headrace::fpga
