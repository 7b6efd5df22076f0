#include "devices/fpga/board.h"

#include "support/error.h"

#include <algorithm>

namespace headrace::fpga_device {
namespace {

/// Kernels that the host launches within this time start in the same cycle, so their counts repeat.
constexpr std::chrono::milliseconds gathering_time{200};

/// Between looks for a kernel that has been launched meanwhile.
constexpr unsigned batch_cycles = 128;

} // namespace

void Board::run(Simulation& simulation) {
  Seat seat{.simulation = simulation};
  PipeNetwork::Lock lock(network.mutex);
  const bool is_first = seats_.empty();
  seats_.push_back(&seat);
  network.changed.notify_all();
  network.changed.wait(lock, [&] { return seat.is_over || !is_driven_; });

  if (!seat.is_over) {
    is_driven_ = true;
    if (is_first)
      network.changed.wait_for(lock, gathering_time, [this] { return network.is_complete(); });
    drive(lock, seat);
    is_driven_ = false;
    network.changed.notify_all();
  }
  if (seat.fault)
    std::rethrow_exception(seat.fault);
}

void Board::drive(PipeNetwork::Lock& lock, const Seat& own) {
  while (!own.is_over) {
    // The clock stands still while a kernel that has been launched is being compiled.
    network.changed.wait(lock, [this] { return seats_.size() == network.kernels_present(); });
    const std::vector<Seat*> seats = seats_;
    lock.unlock();
    step(seats);
    lock.lock();

    if (std::ranges::none_of(seats, &Seat::has_ended))
      resolve_deadlock(lock, seats);
    for (Seat* seat : seats)
      seat->is_over = seat->has_ended();
    if (std::erase_if(seats_, [](const Seat* seat) { return seat->is_over; }) != 0)
      network.changed.notify_all();
  }
}

void Board::step(std::span<Seat* const> seats) {
  for (unsigned i = 0; i < batch_cycles && std::ranges::none_of(seats, &Seat::has_ended); ++i) {
    for (const auto phase : {&Simulation::start_cycle, &Simulation::finish_cycle}) {
      for (Seat* seat : seats) {
        try {
          (seat->simulation.*phase)();
        } catch (const std::exception&) {
          seat->fault = std::current_exception();
        }
      }
    }
  }
}

void Board::resolve_deadlock(PipeNetwork::Lock& lock, std::span<Seat* const> seats) {
  std::vector<PipeWait> waits;
  for (const Seat* seat : seats) {
    const std::optional<PipeWait> wait = seat->simulation.stuck_on();
    if (!wait)
      return;
    waits.push_back(*wait);
  }
  const auto has_newcomer = [&] { return network.kernels_present() > seats.size(); };
  if (network.changed.wait_for(lock, network.patience(waits), has_newcomer))
    return;
  const std::string message = network.declare_deadlock(waits);
  for (Seat* seat : seats)
    seat->fault = std::make_exception_ptr(InputError(message));
}

} // namespace headrace::fpga_device
