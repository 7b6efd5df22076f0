#include "fpga/schedule/checker.h"
#include "fpga/schedule/solver.h"
#include "support/error.h"

#include <gmock/gmock.h>

#include <random>

namespace headrace::fpga {
namespace {

using testing::ElementsAre;

/// A variable that goes through `steps` operations of 2 ns each, in stages of 5 ns.
Problem recurrence(unsigned steps, unsigned distance = 1) {
  Problem problem{.operations = {{}}, .budget = 5000, .repeats = true};
  for (unsigned step = 1; step <= steps; ++step) {
    problem.operations.push_back({.delay = 2000});
    problem.edges.push_back({.from = step - 1, .to = step, .carries_data = true});
  }
  problem.edges.push_back({.from = steps, .to = 0, .latency = 1, .distance = distance});
  return problem;
}

TEST(Solver, ChainsOperationsWithinAStage) {
  const Schedule schedule = solve(recurrence(5), 1);
  EXPECT_EQ(schedule.ii, 3);
  EXPECT_THAT(schedule.stages, ElementsAre(0, 0, 0, 1, 1, 2));
}

TEST(Solver, SpreadsARecurrenceOverItsDistance) {
  EXPECT_EQ(solve(recurrence(12, 3), 1).ii, 2);
}

TEST(Solver, KeepsATargetThatIsAboveTheLeast) {
  EXPECT_EQ(solve(recurrence(2), 7).ii, 7);
}

TEST(Solver, NamesTheOperationsOfARecurrenceInOrder) {
  Problem problem = recurrence(3);
  problem.operations.push_back({.delay = 4000});
  problem.edges.push_back({.from = 3, .to = 4, .carries_data = true});
  const auto obstacle = std::get<Obstacle>(solve_at(problem, 1));
  EXPECT_EQ(obstacle.kind, Obstacle::Kind::recurrence);
  EXPECT_THAT(obstacle.operations, ElementsAre(0, 1, 2, 3));
  EXPECT_EQ(obstacle.distance, 1);
}

TEST(Solver, GivesEachUserOfAResourceItsOwnSlot) {
  const Problem problem{.operations = {{.resource = 0}, {.resource = 1}, {.resource = 0}},
                        .budget = 5000,
                        .repeats = true};
  EXPECT_THAT(std::get<Obstacle>(solve_at(problem, 1)).operations, ElementsAre(0, 2));
  EXPECT_THAT(solve(problem, 1).stages, ElementsAre(0, 0, 1));
}

TEST(Solver, SatisfiesTheCheckerOnRandomProblems) {
  for (unsigned seed = 0; seed < 2000; ++seed) {
    std::mt19937 random(seed);
    const auto below = [&](unsigned limit) -> unsigned { return random() % limit; };
    Problem problem{.budget = 5000, .repeats = true};
    const unsigned count = 2 + below(30);
    for (unsigned id = 0; id < count; ++id) {
      Problem::Operation operation{.delay = static_cast<int>(below(5000)),
                                   .decides_repeat = below(40) == 0};
      if (below(4) == 0)
        operation = {
            .delay = 600, .latency = 1 + below(4), .output_delay = 2000, .resource = below(3)};
      problem.operations.push_back(operation);
      for (unsigned inputs = id == 0 ? 0 : below(3); inputs > 0; --inputs) {
        const unsigned from = below(id);
        problem.edges.push_back({from, id, problem.operations[from].latency, 0, true});
      }
      if (below(6) == 0)
        problem.edges.push_back({id, below(count), 1, 1 + below(3)});
    }
    EXPECT_LE(check_schedule(problem, solve(problem, 1)), problem.budget);
  }
}

auto refuses(const std::string& message) {
  return testing::ThrowsMessage<InternalError>("bad schedule: operation " + message);
}

TEST(Checker, RefusesEachKindOfFault) {
  Problem problem = recurrence(3);
  const auto check = [&](const Schedule& schedule) {
    return [&problem, schedule] { check_schedule(problem, schedule); };
  };
  EXPECT_EQ(check_schedule(problem, {2, 2, {0, 0, 0, 1}}), 4000);
  EXPECT_THAT(check({1, 2, {0, 0, 0, 1}}), refuses("0 starts before one that it depends on"));
  EXPECT_THAT(check({1, 1, {0, 0, 0, 0}}), refuses("3 misses the clock"));
  EXPECT_THAT(check({2, 1, {0, 0, 0, 1}}), refuses("3 ends after the last stage"));
  problem.operations[3].decides_repeat = true;
  EXPECT_THAT(check({2, 3, {1, 1, 1, 2}}), refuses("3 decides too late to repeat"));
  problem.operations[1].resource = problem.operations[2].resource = 0;
  EXPECT_THAT(check({2, 2, {0, 0, 0, 1}}), refuses("2 needs a resource that is taken"));
}

} // namespace
} // namespace headrace::fpga
