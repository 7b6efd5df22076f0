#include "devices/fpga/bench.h"

#include <fmt/format.h>

#include <cstddef>
#include <vector>

namespace headrace::fpga_device {
namespace {

class Connections {
public:
  void input(std::string_view port, std::size_t offset, unsigned bits = 1) {
    add(port, "inputs", offset, bits);
  }
  void output(std::string_view port, std::size_t offset, unsigned bits = 1) {
    add(port, "outputs", offset, bits);
  }
  void add(std::string_view port, std::string_view vector, std::size_t offset, unsigned bits) {
    tie(port, fmt::format("{}[{}+:{}]", vector, 8 * offset, bits));
  }
  /// An escaped name is text to Verilog, whatever it spells.
  void tie(std::string_view port, std::string_view value) {
    lines_.push_back(fmt::format("    .\\{} ({})", port, value));
  }

  [[nodiscard]] std::string text() const { return fmt::to_string(fmt::join(lines_, ",\n")); }

private:
  std::vector<std::string> lines_;
};

void connect_control(Connections& ports) {
  ports.tie("ap_clk", "clock");
  ports.input("ap_rst_n", offsetof(BenchInputs, is_running));
  ports.output("interrupt", offsetof(BenchOutputs, interrupt));
  ports.input("s_axi_control_awvalid", offsetof(BenchInputs, awvalid));
  ports.input("s_axi_control_awaddr", offsetof(BenchInputs, awaddr), 16);
  ports.output("s_axi_control_awready", offsetof(BenchOutputs, awready));
  ports.input("s_axi_control_wvalid", offsetof(BenchInputs, wvalid));
  ports.input("s_axi_control_wdata", offsetof(BenchInputs, wdata), 32);
  ports.output("s_axi_control_wready", offsetof(BenchOutputs, wready));
  ports.tie("s_axi_control_wstrb", "4'hf");
  ports.tie("s_axi_control_bready", "1'b1");
  ports.tie("s_axi_control_arvalid", "1'b0");
  ports.tie("s_axi_control_araddr", "16'd0");
  ports.tie("s_axi_control_rready", "1'b1");
  ports.output("watch_fault", offsetof(BenchOutputs, fault), 32);
  ports.output("watch_offset", offsetof(BenchOutputs, fault_offset), 32);
  ports.output("watch_wait", offsetof(BenchOutputs, wait), 32);
}

void connect_address(Connections& ports, const std::string& channel, std::size_t offset) {
  ports.output(channel + "valid", offset + offsetof(AxiAddress, valid));
  ports.output(channel + "addr", offset + offsetof(AxiAddress, address), 64);
  ports.output(channel + "len", offset + offsetof(AxiAddress, length), 8);
  ports.output(channel + "size", offset + offsetof(AxiAddress, size), 3);
  ports.output(channel + "burst", offset + offsetof(AxiAddress, burst), 2);
}

void connect_memory(Connections& ports) {
  connect_address(ports, "m_axi_gmem_ar", offsetof(BenchOutputs, memory.ar));
  connect_address(ports, "m_axi_gmem_aw", offsetof(BenchOutputs, memory.aw));
  ports.output("m_axi_gmem_wvalid", offsetof(BenchOutputs, memory.w.valid));
  ports.output("m_axi_gmem_wdata", offsetof(BenchOutputs, memory.w.data), 512);
  ports.output("m_axi_gmem_wstrb", offsetof(BenchOutputs, memory.w.strobes), 64);
  ports.output("m_axi_gmem_wlast", offsetof(BenchOutputs, memory.w.last));
  ports.output("m_axi_gmem_rready", offsetof(BenchOutputs, memory.rready));
  ports.output("m_axi_gmem_bready", offsetof(BenchOutputs, memory.bready));
  ports.input("m_axi_gmem_arready", offsetof(BenchInputs, memory.arready));
  ports.input("m_axi_gmem_awready", offsetof(BenchInputs, memory.awready));
  ports.input("m_axi_gmem_wready", offsetof(BenchInputs, memory.wready));
  ports.input("m_axi_gmem_rvalid", offsetof(BenchInputs, memory.rvalid));
  ports.input("m_axi_gmem_rdata", offsetof(BenchInputs, memory.rdata), 512);
  ports.input("m_axi_gmem_rlast", offsetof(BenchInputs, memory.rlast));
  ports.input("m_axi_gmem_bvalid", offsetof(BenchInputs, memory.bvalid));
  ports.tie("m_axi_gmem_rresp", "2'd0");
  ports.tie("m_axi_gmem_bresp", "2'd0");
}

void connect_pipes(Connections& ports, const FpgaDesign& design) {
  std::size_t offset = 0;
  for (const FpgaPipe& pipe : design.pipes) {
    const std::string_view forward = pipe.is_output ? "pipe_outputs" : "pipe_inputs";
    const std::string_view backward = pipe.is_output ? "pipe_inputs" : "pipe_outputs";
    ports.add(pipe.port + "_tvalid", forward, offset, 1);
    ports.add(pipe.port + "_tready", backward, offset, 1);
    ports.add(pipe.port + "_tdata", forward, offset + 4, pipe.bits);
    offset += 4 * (1 + data_words(pipe));
  }
}

} // namespace

std::size_t pipe_vector_words(const FpgaDesign& design) {
  std::size_t words = 1;
  for (const FpgaPipe& pipe : design.pipes)
    words += 1 + data_words(pipe);
  return words;
}

std::string bench_verilog(const FpgaDesign& design) {
  Connections ports;
  connect_control(ports);
  if (design.has_memory_port)
    connect_memory(ports);
  connect_pipes(ports, design);
  return fmt::format(R"(/* verilator tracing_off */
module headrace_bench (
    input wire clock,
    input wire [{0}:0] next_inputs,
    output wire [{1}:0] outputs,
    input wire [{2}:0] next_pipe_inputs,
    output wire [{2}:0] pipe_outputs
);
  reg [{0}:0] inputs;
  reg [{2}:0] pipe_inputs;
  always @(posedge clock) begin
    inputs <= next_inputs;
    pipe_inputs <= next_pipe_inputs;
  end
  /* verilator tracing_on */
  \{3} kernel (
{4});
endmodule
)",
                     8 * sizeof(BenchInputs) - 1, 8 * sizeof(BenchOutputs) - 1,
                     32 * pipe_vector_words(design) - 1, design.top, ports.text());
}

} // namespace headrace::fpga_device
