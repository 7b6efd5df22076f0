#include "fpga/schedule/solver.h"

#include "support/error.h"

#include <algorithm>
#include <map>
#include <set>

namespace headrace::fpga {
namespace {

/// A bound crosses one carried edge in each sweep. Chains longer than this only cost some II.
constexpr std::size_t most_sweeps = 96;
constexpr std::size_t spare_sweeps = 6;
constexpr unsigned largest_ii = 1U << 24;

struct Time {
  std::int64_t stage = 0;
  Picoseconds offset = 0;

  auto operator<=>(const Time&) const = default;
};

class Solver {
public:
  Solver(const Problem& problem, unsigned ii)
      : problem_(problem), ii_(ii), starts_(problem.operations.size()),
        causes_(problem.operations.size()), edges_into_(problem.operations.size()) {
    for (const Problem::Edge& edge : problem.edges) {
      edges_into_[edge.to].push_back(&edge);
      carried_ += edge.distance != 0;
    }
  }

  std::variant<Schedule, Obstacle> run() {
    if (std::optional<Obstacle> crowd = crowded_resource())
      return *std::move(crowd);
    for (std::size_t sweeps = std::min(carried_ + spare_sweeps, most_sweeps); sweeps > 0;
         --sweeps) {
      last_moved_.reset();
      sweep();
      if (!last_moved_)
        return late_decision() ? trace(*late_decision())
                               : std::variant<Schedule, Obstacle>(schedule());
    }
    return trace(*last_moved_);
  }

private:
  [[nodiscard]] std::optional<Obstacle> crowded_resource() const {
    std::map<unsigned, std::vector<unsigned>> users;
    for (unsigned id = 0; id < starts_.size(); ++id)
      if (const auto resource = problem_.operations[id].resource)
        users[*resource].push_back(id);
    for (const auto& [_, operations] : users)
      if (operations.size() > ii_)
        return Obstacle{Obstacle::Kind::resource, operations};
    return std::nullopt;
  }

  [[nodiscard]] Time bound_of(const Problem::Edge& edge) const {
    const Problem::Operation& source = problem_.operations[edge.from];
    const Time start = starts_[edge.from];
    Time bound{start.stage + edge.latency - std::int64_t{edge.distance} * ii_};
    if (edge.carries_data)
      bound.offset = source.output_delay.value_or(start.offset + source.delay);
    return bound;
  }

  void sweep() {
    std::set<std::pair<unsigned, unsigned>> taken_slots;
    for (unsigned id = 0; id < starts_.size(); ++id) {
      const Problem::Operation& operation = problem_.operations[id];
      Time start = starts_[id];
      for (const Problem::Edge* edge : edges_into_[id]) {
        if (const Time bound = bound_of(*edge); bound > start) {
          start = bound;
          causes_[id] = edge;
        }
      }
      if (operation.delay != 0 && start.offset != 0 &&
          start.offset + operation.delay > problem_.budget)
        start = {start.stage + 1};
      while (operation.resource &&
             !taken_slots.emplace(*operation.resource, start.stage % ii_).second)
        start = {start.stage + 1};
      if (start != starts_[id])
        last_moved_ = id;
      starts_[id] = start;
    }
  }

  [[nodiscard]] std::optional<unsigned> late_decision() const {
    for (unsigned id = 0; id < starts_.size(); ++id)
      if (problem_.operations[id].decides_repeat && starts_[id].stage >= ii_)
        return id;
    return std::nullopt;
  }

  /// Follows the edges that set each start, back to where they begin or until they close a cycle.
  [[nodiscard]] Obstacle trace(unsigned id) const {
    Obstacle obstacle{.kind = late_decision() == id ? Obstacle::Kind::late_decision
                                                    : Obstacle::Kind::recurrence};
    std::vector<unsigned>& path = obstacle.operations;
    std::vector<bool> is_seen(starts_.size());
    for (; !is_seen[id]; id = causes_[id]->from) {
      is_seen[id] = true;
      path.push_back(id);
      if (!causes_[id])
        break;
    }
    if (causes_[id]) {
      obstacle.kind = Obstacle::Kind::recurrence;
      path.erase(path.begin(), std::ranges::find(path, id));
      for (const unsigned step : path)
        obstacle.distance += causes_[step]->distance;
      std::ranges::rotate(path, std::next(std::ranges::min_element(path)));
    }
    std::ranges::reverse(path);
    return obstacle;
  }

  [[nodiscard]] Schedule schedule() const {
    Schedule result{.ii = ii_, .depth = problem_.repeats ? ii_ : 1};
    for (unsigned id = 0; id < starts_.size(); ++id) {
      result.stages.push_back(starts_[id].stage);
      result.depth =
          std::max(result.depth, result.stages[id] + problem_.operations[id].latency + 1);
    }
    if (!problem_.repeats)
      result.ii = result.depth;
    return result;
  }

  const Problem& problem_;
  unsigned ii_;
  std::vector<Time> starts_;
  std::vector<const Problem::Edge*> causes_;
  std::vector<std::vector<const Problem::Edge*>> edges_into_;
  std::size_t carried_ = 0;
  std::optional<unsigned> last_moved_;
};

} // namespace

std::variant<Schedule, Obstacle> solve_at(const Problem& problem, unsigned ii) {
  return Solver(problem, ii).run();
}

Schedule solve(const Problem& problem, unsigned target_ii) {
  std::optional<Schedule> best;
  const auto fits = [&](unsigned ii) {
    auto result = solve_at(problem, ii);
    if (auto* schedule = std::get_if<Schedule>(&result))
      best = std::move(*schedule);
    return std::holds_alternative<Schedule>(result);
  };
  unsigned enough = problem.repeats ? target_ii : largest_ii;
  unsigned too_small = enough - 1;
  for (; !fits(enough); enough *= 2) {
    too_small = enough;
    if (enough >= largest_ii)
      throw InternalError("a loop has no schedule at any II");
  }
  while (enough - too_small > 1) {
    const unsigned middle = too_small + (enough - too_small) / 2;
    (fits(middle) ? enough : too_small) = middle;
  }
  return *best;
}

} // namespace headrace::fpga
