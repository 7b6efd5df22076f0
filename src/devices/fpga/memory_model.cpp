#include "devices/fpga/memory_model.h"

namespace headrace::fpga_device {

void MemoryModel::advance(const AxiMaster& master, AxiSlave& slave) {
  if (master.ar.valid && slave.arready)
    for (std::uint32_t i = 0; i <= master.ar.length; ++i)
      reads_.push_back({cycle_ + latency, space_.read(master.ar.address + i * beat_bytes),
                        i == master.ar.length});
  if (master.aw.valid && slave.awready)
    writes_.push_back({cycle_ + latency, master.aw});
  if (master.w.valid && slave.wready)
    beats_.push_back(master.w);

  ++cycle_;
  slave.arready = proceeds();
  slave.awready = proceeds();
  slave.wready = proceeds();
  if (!slave.rvalid || master.rready)
    offer_read(slave);
  if (!slave.bvalid || master.bready)
    acknowledge_write(slave);
}

void MemoryModel::offer_read(AxiSlave& slave) {
  slave.rvalid = !reads_.empty() && reads_.front().due <= cycle_ && proceeds();
  if (!slave.rvalid)
    return;
  slave.rdata = reads_.front().data;
  slave.rlast = reads_.front().is_last;
  reads_.pop_front();
}

void MemoryModel::acknowledge_write(AxiSlave& slave) {
  slave.bvalid = !writes_.empty() && writes_.front().due <= cycle_ &&
                 beats_.size() > writes_.front().burst.length && proceeds();
  if (!slave.bvalid)
    return;
  const AxiAddress& burst = writes_.front().burst;
  for (std::uint32_t i = 0; i <= burst.length; ++i) {
    space_.write(burst.address + i * beat_bytes, beats_.front());
    beats_.pop_front();
  }
  writes_.pop_front();
}

} // namespace headrace::fpga_device
