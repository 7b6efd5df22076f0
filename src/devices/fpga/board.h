#pragma once

#include "devices/fpga/pipe_network.h"
#include "devices/fpga/simulation.h"

#include <exception>
#include <vector>

namespace headrace::fpga_device {

/// Gives one clock to the simulations of the kernels that share pipes. Each kernel is launched on
/// a thread of its own, and one of those threads at a time steps them all.
class Board {
public:
  explicit Board(std::chrono::milliseconds patience) : network(patience) {}

  /// Returns when `simulation` is done, or throws its fault. Its kernel must be present.
  void run(Simulation& simulation);

  PipeNetwork network;

private:
  struct Seat {
    Simulation& simulation;
    std::exception_ptr fault;
    bool is_over = false; ///< Once its own thread may know.

    [[nodiscard]] bool has_ended() const { return fault || simulation.is_done(); }
  };

  void drive(PipeNetwork::Lock& lock, const Seat& own);
  static void step(std::span<Seat* const> seats);
  void resolve_deadlock(PipeNetwork::Lock& lock, std::span<Seat* const> seats);

  std::vector<Seat*> seats_;
  bool is_driven_ = false;
};

} // namespace headrace::fpga_device
